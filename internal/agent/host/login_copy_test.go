package host

import (
	"errors"
	"os"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestALinkInPlaceOfTheSessionsFolderLeadsTheLoginNowhere(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{"home/auth.json": `"old"`, "host/config": "", "checkout/a": ""})
	s := &Session{Dir: dir + "/host", stop: func() {}}
	if err := errors.Join(s.ShareLogin(dir+"/home/auth.json"), os.Rename(s.Dir, dir+"/moved"), os.Symlink("checkout", s.Dir)); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, dir, map[string]string{"home/auth.json": `"renewed"`})
	s.close()
	if _, err := os.Stat(dir + "/checkout/auth.json"); err == nil {
		t.Error("the login was written where the link leads")
	}
	if got := testenv.Read(t, dir, "moved/auth.json"); got != `"renewed"` {
		t.Errorf("the copy holds %s", got)
	}
}
