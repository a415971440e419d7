package setup

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// server is an entry of .mcp.json.
type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func isOurServer(entry *hujson.Value) bool {
	args := elementsOf(member(entry, "args"))
	return len(membersOf(entry)) == 2 && filepath.Base(textOf(member(entry, "command"))) == onPath && len(args) == 1 && textOf(&args[0]) == "mcp"
}

func addServer(program string) func(*document) error {
	return func(d *document) error {
		entry := member(member(&d.root, "mcpServers"), onPath)
		if entry != nil && (!isOurServer(entry) || textOf(member(entry, "command")) == program) {
			return nil
		}
		return errors.Join(removeServer(d), d.insert(server{program, []string{"mcp"}}, "mcpServers", onPath))
	}
}

func removeServer(d *document) error {
	prune(&d.root, func(name string, servers *hujson.Value) bool {
		return name == "mcpServers" && prune(servers, func(name string, entry *hujson.Value) bool { return name == onPath && isOurServer(entry) })
	})
	return nil
}

func addCodexServer(program string) func(string) (string, error) {
	return func(text string) (string, error) {
		configured, err := hasCodexServer(text)
		if err != nil {
			return "", fmt.Errorf("this is not valid TOML: %w", err)
		}
		if _, _, ours := findBlock(text); configured && !ours {
			return text, nil
		}
		text = putBlock(text, len(text), "", "[mcp_servers.lingflow]", "command = "+strconv.Quote(program), `args = ["mcp"]`)
		if _, err := hasCodexServer(text); err != nil {
			return "", errors.New("mcp_servers is an inline table, to which nothing can be added; write it as [mcp_servers.NAME] tables")
		}
		return text, nil
	}
}

func removeCodexServer(text string) (string, error) {
	rest, err := removeBlock(text)
	if left, _ := hasCodexServer(rest); left && rest != text { // what does not parse is not made worse
		return "", errors.New("your own tables under mcp_servers.lingflow would be left as a server with no command; remove them first")
	}
	return rest, err
}

func hasCodexServer(text string) (bool, error) {
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &config)
	return config.Servers[onPath] != nil, err
}
