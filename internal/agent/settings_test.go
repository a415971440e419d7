package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/userconfig"
)

func TestAnUnknownPriceComesWithTheLineToWrite(t *testing.T) {
	testenv.Isolate(t)
	const model = "qwen3.5:32b"
	var settings agent.Settings
	advice, line, _ := strings.Cut(settings.Unpriced(model).Error(), "\n")
	dir := filepath.Join(os.Getenv("HOME"), ".config", "lingflow")
	if !strings.Contains(advice, filepath.Join(dir, "config.yaml")) {
		t.Errorf("the file is not named: %s", advice)
	}
	testenv.Write(t, dir, map[string]string{"config.yaml": strings.ReplaceAll(line, "PRICE", "1.5")})
	if err := userconfig.Section("agents", &settings); err != nil || settings.Unpriced(model) != nil {
		t.Errorf("%s does not set the price: %v", line, err)
	}
}
