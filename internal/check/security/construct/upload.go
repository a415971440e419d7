package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// typeChecks are found in code that looks at what kind of file it was sent.
const typeChecks strs.List = "allowed_ allowedext allowedtype allowedmime allowed( whitelist allowlist endswith hassuffix mimetype mime_type filefilter " +
	"detectcontenttype imghdr magic. image.open image.decode imageio filetype is_valid( validate"

// checkUpload reports a file that is stored under the name, or the extension, that its sender gave it.
func (s *scan) checkUpload(name ir.Node) {
	if !s.isUpload(name) {
		return
	}
	body := bodyAround(name)
	store := s.firstSink(name, "files", storedBy)
	if !store.OK() {
		return
	}
	s.examine(unrestrictedUpload, store)
	scope := body
	if strs.OneOf(store.Child(ir.Callee).Text(), "cb", "callback") { // multer's filter is given apart from its storage
		scope = s.file.Root()
	}
	if !s.codeMentions(scope, typeChecks) && !s.testsKind(body) {
		s.report(unrestrictedUpload, store, "An uploaded file is stored with whatever extension its sender gave it.", step(name, "the sender's name for it"))
	}
}

// judgeUploadTypes reports a list of extensions, in a file that has to do with uploads, that lets in what runs.
func (s *scan) judgeUploadTypes(at site) {
	if s.fileMentions("upload") {
		s.judgeSwitch(at)
	}
}

// isUpload reports whether a member or an entry is the name that a client gave to a file.
func (s *scan) isUpload(name ir.Node) bool {
	switch nameOf(name) {
	case "originalname", "originalFilename", "getOriginalFilename", "getSubmittedFileName":
		return true
	case "Filename":
		return s.bodySpells(name, "FormFile", "MultipartForm")
	case "filename", "name":
		return s.isSentFile(name.Child(ir.Object))
	}
	return false
}

func (s *scan) isSentFile(file ir.Node) bool {
	if defs := s.localDefs(file); file.Kind() == ir.Name && len(defs) > 0 {
		if defs[0].Kind() == ir.Param {
			return strs.Contains(defs[0].Source(), "UploadFile", "FileStorage")
		}
		file = defs[0].Enclosing(ir.Assign, ir.ForEach).Child(ir.Value)
	}
	return file.Size() < maxChain && strs.Contains(file.Source(), "request.files", "request.FILES", "req.files")
}

// storingCalls put a file on the disk, or tell multer where to.
const storingCalls strs.List = "save write_bytes mv writeFile writeFileSync createWriteStream rename renameSync cb callback " +
	"SaveUploadedFile SaveFile Create OpenFile WriteFile transferTo copy write FileOutputStream"

// storedBy returns what says where a call stores a file.
func storedBy(call ir.Node) []ir.Node {
	if call.Kind() != ir.Call || !storesFile(call) {
		return nil
	}
	inputs := slices.Collect(call.Each(ir.Arg))
	if callee := call.Child(ir.Callee); callee.Text() == "write_bytes" {
		return append(inputs, callee)
	}
	return inputs
}

func storesFile(call ir.Node) bool {
	method := call.Child(ir.Callee).Text()
	if method == "open" {
		return call.Any(func(mode ir.Node) bool {
			return mode.Kind() == ir.String && strs.OneOf(mode.Text(), "w", "wb", "wb+", "w+b", "ab")
		})
	}
	return storingCalls.Has(method)
}

// testsKind reports whether a function has a condition on a file's type, or leaves that to a helper.
func (s *scan) testsKind(body ir.Node) bool {
	return s.has(body, "a test of a file's kind", func(node ir.Node) bool {
		if node.Role() == ir.Test || node.Kind() == ir.Switch {
			w := strs.PhraseOf(node.Source())
			return w.Has("ext exts extension extensions extname suffix splitext rsplit mime allowed valid png jpg pdf csv") || w.HasPair("content", "type")
		}
		return node.Kind() == ir.Call && slices.ContainsFunc(s.helpersOf(node), func(helper ir.Node) bool { return s.codeMentions(helper, typeChecks) })
	})
}
