package testrun

// Packages detects the packages. It runs and writes nothing, so Dir may be the user's checkout.
func (w Workspace) Packages() ([]Package, error) {
	s, err := w.survey()
	if err != nil {
		return nil, err
	}
	return s.Packages(), nil
}
