package sandbox

// With returns options that loosen the sandbox as far as either of two does.
func (o Options) With(other Options) Options {
	return Options{AllowNetwork: o.AllowNetwork || other.AllowNetwork, Disabled: o.Disabled || other.Disabled}
}
