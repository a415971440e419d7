package strs

// LowerASCII folds only ASCII letters, so that an offset in the result holds for text too.
func LowerASCII(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] = b | 0x20
		}
	}
	return string(folded)
}
