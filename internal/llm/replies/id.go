package replies

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
	"sync"
)

const keyLength = 16

var idPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[0-9a-f]{16}-\w{0,64}-[0-9a-f]{8,32}$`)
})

// ID names a request in a batch, and its reply in a Store. It is "CONVERSATION-TAG-REQUEST", the
// first and last as digests.
func ID(conversation, tag string, request []byte) string {
	length := 32
	if tag != "" {
		// Some batch servers take ids of at most 64 characters, and the tag tells most requests apart.
		length = 8
	}
	return conversationKey(conversation) + "-" + tag + "-" + digest(request)[:length]
}

// ValidID reports whether an id from outside has the form that ID gives, and so is safe in a path.
func ValidID(id string) bool { return idPattern().MatchString(id) }

func tagOf(name string) string {
	tag, _, _ := strings.Cut(name[keyLength+1:], "-")
	return tag
}

func conversationKey(conversation string) string { return digest([]byte(conversation))[:keyLength] }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
