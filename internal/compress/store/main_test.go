package store

import (
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
