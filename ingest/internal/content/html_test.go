package content

import "testing"

func TestFromHTML(t *testing.T) {
	for markup, want := range map[string]string{
		"<p>a&nbsp;&amp; <b>b</b></p>\n\n<p>c<br>d</p>":            "a & b\nc\nd",
		"<style>p{}</style><ul><li>a</li><li>b</li></ul>":          "a\nb",
		`see <a href="https://x.test/a">this</a> <img src="data">`: "see this (https://x.test/a) [image]",
		"<pre>a\n  b</pre>if a <b":                                 "a\n  b\nif a <b",
	} {
		if got := FromHTML(markup); got != want {
			t.Errorf("FromHTML(%q) = %q, want %q", markup, got, want)
		}
	}
}
