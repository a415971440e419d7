package gate

import (
	"encoding/binary"

	"github.com/lingflow/lingflow/internal/resolve"
)

// packedPremises are the premises of a result, besides its own file, in four bytes each.
type packedPremises string

func packPremises(premises []resolve.Premise) packedPremises {
	packed := make([]byte, 0, 4*len(premises))
	for _, premise := range premises {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(premise))
	}
	return packedPremises(packed)
}

// outdated is a set of premises that no longer hold.
type outdated struct {
	premises map[resolve.Premise]bool
	// sieve spares most look-ups, of which there are millions.
	sieve [1 << 16]bool
}

func outdate(premises []resolve.Premise) *outdated {
	o := &outdated{premises: make(map[resolve.Premise]bool, len(premises))}
	for _, premise := range premises {
		o.premises[premise], o.sieve[uint16(premise)] = true, true
	}
	return o
}

func (o *outdated) anyOf(packed packedPremises) bool {
	for ; len(packed) > 0 && len(o.premises) > 0; packed = packed[4:] {
		if premise := binary.LittleEndian.Uint32([]byte(packed[:4])); o.sieve[uint16(premise)] && o.premises[resolve.Premise(premise)] {
			return true
		}
	}
	return false
}
