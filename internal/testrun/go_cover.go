package testrun

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path"
	"strconv"
	"strings"
)

// goBlock is a run of statements, from one line and column to another.
type goBlock struct{ line, column, endLine, endColumn int }

func (j *job) readGoProfile() {
	raw, err := readInside(j.reports, "cover.out")
	if err != nil {
		j.unmeasured("go test wrote no coverage profile")
		return
	}
	files := map[string]map[goBlock]bool{}
	for line := range strings.Lines(string(raw)) {
		if name, block, hit, ok := parseGoBlock(line); ok {
			if files[name] == nil {
				files[name] = map[goBlock]bool{}
			}
			files[name][block] = files[name][block] || hit
		}
	}
	for name, blocks := range files {
		file := path.Join(j.goDir(path.Dir(name)), path.Base(name))
		j.cover(j.local(file), goStatementLines(readText(j.session.tree, file), blocks))
	}
}

// parseGoBlock reads "name.go:line.column,line.column statements count".
func parseGoBlock(line string) (name string, block goBlock, hit, ok bool) {
	colon := strings.LastIndexByte(line, ':')
	fields := strings.FieldsFunc(line[colon+1:], func(char rune) bool { return char < '0' || char > '9' })
	if colon < 0 || len(fields) != 6 {
		return "", block, false, false
	}
	for index, field := range []*int{&block.line, &block.column, &block.endLine, &block.endColumn} {
		*field, _ = strconv.Atoi(fields[index]) // only digits
	}
	return line[:colon], block, fields[5] != "0", true
}

// goStatementLines returns the lines on which a statement of a block starts. A
// block's own range takes in comments, blank lines and braces.
func goStatementLines(source string, blocks map[goBlock]bool) map[int]bool {
	byLine := map[int][]goBlock{}
	for block := range blocks {
		for line := block.line; line <= min(block.endLine, len(source)); line++ {
			byLine[line] = append(byLine[line], block)
		}
	}
	positions, lines := token.NewFileSet(), map[int]bool{}
	file, _ := parser.ParseFile(positions, "", source, parser.SkipObjectResolution) // it has just compiled
	ast.Inspect(file, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt, *ast.LabeledStmt:
		case ast.Stmt:
			at := positions.PositionFor(node.Pos(), false)
			for _, block := range byLine[at.Line] {
				if (at.Line > block.line || at.Column >= block.column) && (at.Line < block.endLine || at.Column < block.endColumn) {
					lines[at.Line] = lines[at.Line] || blocks[block]
				}
			}
		}
		return true
	})
	return lines
}

// forOtherPlatform reports whether a Go file is built only for another system, or
// never. One that waits for a tag of the project's own is not.
func forOtherPlatform(file, source string) bool {
	if path.Ext(file) != ".go" {
		return false
	}
	builds := func(system, architecture string, tags ...string) bool {
		target := build.Default
		target.GOOS, target.GOARCH, target.BuildTags = system, architecture, tags
		target.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source)), nil }
		matches, err := target.MatchFile(path.Split(file))
		return matches || err != nil
	}
	if builds(build.Default.GOOS, build.Default.GOARCH) {
		return false
	}
	for system := range strings.FieldsSeq("linux darwin windows freebsd openbsd netbsd dragonfly solaris illumos aix plan9 android ios js wasip1") {
		for architecture := range strings.FieldsSeq("amd64 arm64 386 arm wasm riscv64 ppc64 ppc64le s390x loong64 mips mipsle mips64 mips64le") {
			if builds(system, architecture) {
				return true
			}
		}
	}
	return builds(build.Default.GOOS, build.Default.GOARCH, "ignore", "tools")
}
