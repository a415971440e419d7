package proof

import (
	"database/sql"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

// seed puts rows of its own into the SQLite databases of the copy. It runs in the relay, so
// that lingflow opens no database outside the sandbox. What fails is left out: a database
// without these rows makes a proof less likely, and never wrong.
type seed struct {
	Folders []string
	// Schema holds the project's CREATE TABLE statements, for the tables that it has not made.
	Schema []string
	Word   string
}

const (
	seededRows = 2
	rowsRead   = 500
)

func (s *seed) apply() {
	s.eachDatabase(func(db *sql.DB) {
		for _, statement := range s.Schema {
			_, _ = db.Exec(statement) // mostly the table is there
		}
		for _, table := range tablesOf(db) {
			s.fill(db, table)
		}
	})
}

// fill adds the rows that are missing, as they are after a DELETE.
func (s *seed) fill(db *sql.DB, table string) {
	columns := query(db, "SELECT name, lower(type), pk FROM pragma_table_info(?)", table)
	present := fmt.Sprint(query(db, "SELECT * FROM "+quoted(table)+" ORDER BY rowid DESC LIMIT ?", rowsRead))
	for row := 1; row <= seededRows; row++ {
		word := fmt.Sprint(s.Word, row)
		var names []string
		var values []any
		for _, column := range columns {
			if column[2] == "0" || column[1] != "integer" { // SQLite numbers the rest
				names, values = append(names, quoted(column[0])), append(values, valueFor(column[1], word, row))
			}
		}
		if !strings.Contains(present, word) && slices.Contains(values, any(word)) {
			_, _ = db.Exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", quoted(table), strings.Join(names, ","), strings.Repeat(",?", len(names)-1)), values...)
		}
	}
}

func valueFor(columnType, word string, row int) any {
	is := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(columnType, part) })
	}
	switch {
	case is("time"):
		return "2020-01-01 00:00:00"
	case is("date"):
		return "2020-01-01"
	case is("bool"):
		return 1
	case is("int", "real", "floa", "doub", "dec", "num"):
		return row
	}
	return word
}

// rows returns the newest rows of every table.
func (s *seed) rows() string {
	var all strings.Builder
	s.eachDatabase(func(db *sql.DB) {
		for _, table := range tablesOf(db) {
			fmt.Fprintln(&all, query(db, "SELECT * FROM "+quoted(table)+" ORDER BY rowid DESC LIMIT ?", rowsRead))
		}
	})
	return all.String()
}

func (s *seed) eachDatabase(use func(*sql.DB)) {
	if s == nil {
		return
	}
	seen := map[string]bool{}
	for _, folder := range s.Folders {
		_ = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && slices.Contains([]string{"node_modules", "go-build", "cache"}, entry.Name()) {
				return fs.SkipDir
			}
			if err == nil && entry.Type().IsRegular() && !seen[file] && isDatabase(file) {
				seen[file] = true
				if db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: file, RawQuery: "_pragma=busy_timeout(200)&_pragma=synchronous(OFF)"}).String()); err == nil {
					use(db)
					db.Close()
				}
			}
			return nil
		})
	}
}

func isDatabase(file string) bool {
	if !slices.Contains([]string{"", ".db", ".db3", ".sqlite", ".sqlite3"}, filepath.Ext(file)) {
		return false
	}
	in, err := os.Open(file)
	if err != nil {
		return false
	}
	defer in.Close()
	const header = "SQLite format 3"
	head, _ := io.ReadAll(io.LimitReader(in, int64(len(header))))
	return string(head) == header || (len(head) == 0 && filepath.Ext(file) != "")
}

// tablesOf leaves out the tables in which SQLite and frameworks keep their own books.
func tablesOf(db *sql.DB) (tables []string) {
	for _, row := range query(db, `SELECT name FROM sqlite_master WHERE type = 'table'
		AND name NOT LIKE 'sqlite_%' AND name NOT LIKE 'django_%' AND name NOT LIKE 'auth_%' AND name NOT LIKE '%migration%' AND name NOT LIKE 'alembic_%'`) {
		tables = append(tables, row[0])
	}
	return tables
}

func query(db *sql.DB, statement string, args ...any) (table [][]string) {
	rows, err := db.Query(statement, args...)
	if err != nil {
		return nil
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	for rows.Next() {
		cells, row := make([]any, len(columns)), make([]string, len(columns))
		for index := range cells {
			cells[index] = new(sql.NullString)
		}
		if rows.Scan(cells...) == nil {
			for index, cell := range cells {
				row[index] = cell.(*sql.NullString).String
			}
			table = append(table, row)
		}
	}
	return table
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
