// Command irdump prints the tree and the syntax errors of each file that it is given:
//
//	go run ./internal/lang/irdump FILE...
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
)

func main() {
	for _, path := range os.Args[1:] {
		raw, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		file := lang.Parse(path, layout.Language(path), ir.NewText(repo.Decode(raw)))
		fmt.Println(file.Root())
		for _, e := range file.Errors {
			fmt.Printf("%s:%d: %s\n", path, file.LineOf(e.Start), e.Message)
		}
	}
}
