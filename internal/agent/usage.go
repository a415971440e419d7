package agent

import (
	"cmp"
	"errors"
)

// Usage is what was spent. The four counts of tokens do not overlap.
type Usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
	// USD covers only the tokens whose price is known.
	USD float64 `json:"usd"`
	// PriceUnknown says that some tokens are not in USD.
	PriceUnknown bool `json:"price_unknown,omitempty"`
}

// Tokens is the sum of all four kinds.
func (u Usage) Tokens() int64 { return u.Input + u.Output + u.CacheRead + u.CacheWrite }

// Add returns the sum of two usages.
func (u Usage) Add(other Usage) Usage {
	return Usage{
		u.Input + other.Input, u.Output + other.Output, u.CacheRead + other.CacheRead, u.CacheWrite + other.CacheWrite,
		u.USD + other.USD, u.PriceUnknown || other.PriceUnknown,
	}
}

// Price is in US dollars for a million tokens. Cached tokens without a price cost as much as input.
type Price struct {
	Input      float64 `yaml:"input" required:"true"`
	Output     float64 `yaml:"output" required:"true"`
	CacheRead  float64 `yaml:"cache_read"`
	CacheWrite float64 `yaml:"cache_write"`
}

// Validate implements strictyaml.Validator.
func (p Price) Validate() error {
	if !(min(p.Input, p.Output, p.CacheRead, p.CacheWrite) >= 0) {
		return errors.New("a price must be 0 or more")
	}
	return nil
}

// Priced returns counted tokens with their cost. A nil price is unknown.
func (u Usage) Priced(price *Price) Usage {
	if price == nil {
		u.PriceUnknown = u.Tokens() > 0
		return u
	}
	u.USD = (float64(u.Input)*price.Input + float64(u.Output)*price.Output +
		float64(u.CacheRead)*cmp.Or(price.CacheRead, price.Input) + float64(u.CacheWrite)*cmp.Or(price.CacheWrite, price.Input)) / 1e6
	return u
}
