package resolve

// Partial reports whether the project is one that there is no time to read all of.
func (x *Index) Partial() bool { return x.project.Partial }
