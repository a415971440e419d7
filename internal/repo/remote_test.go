package repo

import "testing"

func TestClonesAgreeOnAnAddress(t *testing.T) {
	for want, addresses := range map[string][]string{
		"example.com/team/shop": {
			"git@example.com:team/shop.git", "https://Example.com/Team/Shop/", "ssh://git@example.com:2222/team/shop.git",
			"https://me:a/token@example.com/team/shop.git/",
		},
		"/srv/仓库": {"/srv/仓库.git", "file:///srv/仓库.git", "../仓库/.git"},
	} {
		for _, address := range addresses {
			if got := canonicalAddress(address, "/srv/clone"); got != want {
				t.Errorf("%s is %s, want %s", address, got, want)
			}
		}
	}
}
