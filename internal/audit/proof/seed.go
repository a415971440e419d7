package proof

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // registers the driver

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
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
	rowsRead = 500
	pragmas  = "_pragma=busy_timeout(200)&_pragma=synchronous(OFF)&_pragma=ignore_check_constraints(ON)"
	// seededPassword is that of every seeded row, in the throwaway copy alone.
	seededPassword = "lingflow-seeded-row"
)

// storedPasswords returns seededPassword in the usual ways to store one. Each makes a row.
func storedPasswords() []string {
	const salt = "salt"
	// lingflow:ignore weak-password-hash a throw-away account, stored as the audited app may expect
	derived, _ := pbkdf2.Key(sha256.New, seededPassword, []byte(salt), 1, sha256.Size) // the length is valid
	return []string{
		seededPassword,
		// lingflow:ignore weak-password-hash a throw-away account, stored as the audited app may expect
		fmt.Sprintf("%x", sha256.Sum256([]byte(seededPassword))),
		fmt.Sprintf("pbkdf2:sha256:1$%s$%x", salt, derived),            // Werkzeug
		"$2a$04$JYbP6ZqM3RG4Np8y3tc2peR.90ZmSou43u7J2WNI1O.REfiaxz4li", // bcrypt
	}
}

// accounts returns those that the rows make in a table of users.
func (s *seed) accounts() (all []account) {
	for index := range storedPasswords() {
		all = append(all, account{fmt.Sprint(s.Word, index+1), seededPassword})
	}
	return all
}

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
	present := fmt.Sprint(newestRows(db, table))
	for index, password := range storedPasswords() {
		word := fmt.Sprint(s.Word, index+1)
		var names []string
		var values []any
		for _, column := range columns {
			if column[2] == "0" || column[1] != "integer" { // SQLite numbers the rest
				names, values = append(names, quoted(column[0])), append(values, valueFor(column[0], column[1], word, password))
			}
		}
		if !strings.Contains(present, word) && slices.Contains(values, any(word)) {
			_, _ = db.Exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", quoted(table), strings.Join(names, ","), strings.Repeat(",?", len(names)-1)), values...)
		}
	}
}

func valueFor(column, columnType, word, password string) any {
	is := func(parts ...string) bool { return strs.ContainsFold(columnType, parts...) }
	switch {
	case strs.ContainsFold(column, "passw", "pw", "hash"):
		return password
	case column == "role":
		return "admin"
	case is("time"):
		return "2020-01-01 00:00:00"
	case is("date"):
		return "2020-01-01"
	case is("bool", "int", "real", "float", "double", "dec", "num"):
		return 1
	}
	return word
}

// rows returns the newest rows of every table.
func (s *seed) rows() string {
	var all strings.Builder
	s.eachDatabase(func(db *sql.DB) {
		for _, table := range tablesOf(db) {
			fmt.Fprintln(&all, newestRows(db, table))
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
			if err == nil && entry.IsDir() && holdsNoData(file) {
				return fs.SkipDir
			}
			if err == nil && entry.Type().IsRegular() && !seen[file] && isDatabase(file) {
				seen[file] = true
				if db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: file, RawQuery: pragmas}).String()); err == nil {
					use(db)
					db.Close()
				}
			}
			return nil
		})
	}
}

// holdsNoData reports whether a folder is a toolchain's. One that lies under /tmp is mounted there read-only, and may be huge.
func holdsNoData(folder string) bool {
	return strs.OneOf(filepath.Base(folder), "node_modules", "site-packages", "go-build", "cache") || errors.Is(unix.Access(folder, unix.W_OK), unix.EROFS)
}

func isDatabase(file string) bool {
	if !strs.OneOf(filepath.Ext(file), "", ".db", ".db3", ".sqlite", ".sqlite3") {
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

// tablesOf leaves out the tables in which SQLite and frameworks keep their own state.
func tablesOf(db *sql.DB) (tables []string) {
	for _, row := range query(db, `SELECT name FROM sqlite_master WHERE type = 'table'
		AND name NOT LIKE 'sqlite_%' AND name NOT LIKE 'django_%' AND name NOT LIKE 'auth_%' AND name NOT LIKE '%migration%' AND name NOT LIKE 'alembic_%'`) {
		tables = append(tables, row[0])
	}
	return tables
}

func newestRows(db *sql.DB, table string) [][]string {
	return query(db, "SELECT * FROM "+quoted(table)+" ORDER BY rowid DESC LIMIT ?", rowsRead)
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

var tablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)CREATE TABLE\s[^;]*\)`) })

// seedFor gathers the tables that a program's .sql files and strings create.
func (w *workspace) seedFor(l *launcher) *seed {
	s := &seed{Folders: []string{w.dir, "/tmp"}, Word: w.account.name + "row"}
	for _, file := range w.ownFiles(l.root) {
		if path.Ext(file) == ".sql" {
			s.Schema = append(s.Schema, tablePattern().FindAllString(w.Project.Source(file).Text().Source, -1)...)
		}
	}
	for _, file := range w.ownCode(l.root, l.language) {
		for text := range file.Root().Find(ir.String) {
			s.Schema = append(s.Schema, tablePattern().FindAllString(text.Text(), -1)...)
		}
	}
	return s
}
