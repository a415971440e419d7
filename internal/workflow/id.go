package workflow

import (
	"crypto/rand"
	"strings"
)

// idAlphabet has no letter that is easily taken for a digit.
const (
	idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"
	idLength   = 10
)

// NewID returns an id for a run that is unique across machines.
func NewID() string {
	id := make([]byte, idLength)
	_, _ = rand.Read(id) // it never fails
	for index, random := range id {
		id[index] = idAlphabet[int(random)%len(idAlphabet)]
	}
	return string(id)
}

// IsID reports whether [NewID] could have returned an id, which is then safe in a path.
func IsID(id string) bool { return len(id) == idLength && strings.Trim(id, idAlphabet) == "" }
