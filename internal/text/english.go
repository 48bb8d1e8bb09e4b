package text

import (
	"strings"
	"sync"
)

// functionWords are left out of search, so the list holds nothing that could be a name or a topic:
// "will", "may", "can" and "us" are fillers instead.
const functionWords = `a about after again all also am an and any are as at be because been before being
between both but by could did do does doing during each for from had has have having he her here hers
herself him himself his how i if in into is it its itself just me my myself no nor not of on or other our
ours ourselves she should so some such than that the their theirs them themselves then there these they
this those through to too until very was we were what when where which while who whom why with would you
your yours yourself yourselves`

// englishWords gives the classes of the listed words.
var englishWords = sync.OnceValue(func() map[string]Shape {
	classes := make(map[string]Shape, 256)
	addWords(classes, Function, functionWords)
	return classes
})

func addWords(classes map[string]Shape, class Shape, words string) {
	for word := range strings.FieldsSeq(words) {
		classes[word] |= class
	}
}
