// Package trace links each requirement to its criteria, tasks, tests, code and
// commits, and says which of them passing tests still vouch for.
//
// [Build] derives the [Matrix], [Measure] runs tests and stores what they ran, and [Enter]
// edits the links that people add. Read the files in this order:
//
//   - matrix.go is the result, and export.go writes it as CSV or Markdown.
//   - source.go opens a version of the project, and build.go derives the links from its specs,
//     history.go, tests.go and facts.go, the entered links that edit.go changes.
//     hierarchy.go orders the requirements, and judge.go gives states and gaps.
//   - measure.go runs a criterion's tests, and evidence.go stores the measurement.
//   - footprint.go records the code that they ran: the files in reach.go, cut into
//     declarations.go and statements.go, as recorder.go reads the coverage.
//   - locate.go compares a footprint with the project as it is now, and uncovered.go
//     does so for what coverage cannot show.
package trace
