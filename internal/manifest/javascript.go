package manifest

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/ir"
)

func packageJSON(_ string, text *ir.Text) (found []Dependency, err error) {
	if err := json.Unmarshal([]byte(text.Source), new(struct{})); err != nil {
		return nil, err
	}
	for _, section := range []string{"dependencies", "peerDependencies", "optionalDependencies", "devDependencies"} {
		if entries := gjson.Get(text.Source, section); entries.IsObject() {
			for name, version := range entries.ForEach {
				found = append(found, Dependency{
					Name: name.Str, Version: version.Str, Line: text.LineOf(uint32(version.Index)), Development: section == "devDependencies",
				})
			}
		}
	}
	return found, nil
}
