package ir

import "encoding/binary"

// Image returns the tree of a file that has no Errors, without its source, in about
// nine bytes a node. Only the same build of the program can read it back.
func (f *File) Image() []byte {
	image := make([]byte, 0, 10*len(f.nodes)+len(f.pool))
	put := func(n uint32) { image = binary.AppendUvarint(image, uint64(n)) }
	put(uint32(len(f.pool)))
	image = append(image, f.pool...)
	put(uint32(len(f.Comments)))
	for _, comment := range f.Comments {
		put(comment.Start)
		put(comment.End - comment.Start)
	}
	put(uint32(len(f.nodes)))
	var start uint32
	for id, r := range f.nodes {
		image = append(image, byte(r.kind), byte(r.role))
		put(uint32(r.flags))
		put(uint32(r.after) - uint32(id))
		put(zigzag(r.span.Start - start))
		start = r.span.Start
		put(r.span.End - start)
		length := (r.text.End - r.text.Start) << 1
		switch {
		case length == 0:
			put(0)
		case r.inPool:
			put(length | 1)
			put(r.text.Start)
		default:
			put(length)
			put(r.text.Start - start)
		}
	}
	return image
}

// FromImage returns the file that an image was taken of, given that file's text.
func FromImage(image []byte, path string, language Language, text *Text) *File {
	f, in := &File{Text: text, Path: path, Language: language}, varintReader{data: image}
	size := int(in.next())
	f.pool, in.at = string(image[in.at:in.at+size]), in.at+size
	for range in.next() {
		start := in.next()
		f.Comments = append(f.Comments, Span{start, start + in.next()})
	}
	f.nodes = make([]record, in.next())
	var start uint32
	var parent int32
	for id := range int32(len(f.nodes)) {
		for parent > 0 && f.nodes[parent].after <= id {
			parent = f.nodes[parent].parent
		}
		r := &f.nodes[id]
		r.kind, r.role, in.at = Kind(image[in.at]), Role(image[in.at+1]), in.at+2
		r.flags, r.after, r.parent, parent = Flag(in.next()), id+int32(in.next()), parent, id
		start += unzigzag(in.next())
		r.span = Span{start, start + in.next()}
		if length := in.next(); length != 0 {
			if r.text.Start, r.inPool = in.next(), length&1 != 0; !r.inPool {
				r.text.Start += start
			}
			r.text.End = r.text.Start + length>>1
		}
	}
	f.findRegions()
	return f
}

// zigzag keeps a small negative difference small.
func zigzag(n uint32) uint32 { return n<<1 ^ uint32(int32(n)>>31) }

func unzigzag(n uint32) uint32 { return n>>1 ^ -(n & 1) }

type varintReader struct {
	data []byte
	at   int
}

func (in *varintReader) next() (n uint32) {
	for shift := 0; ; shift += 7 {
		b := in.data[in.at]
		in.at++
		if n |= uint32(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}
