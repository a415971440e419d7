package architecture

import (
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// catalog is one language's APIs by their last names.
type catalog map[string][]*api

var catalogs = sync.OnceValue(func() map[ir.Language]catalog {
	all := map[ir.Language]catalog{}
	for language, apis := range libraries() {
		all[language] = catalog{}
		for index := range apis {
			for name := range strings.FieldsSeq(string(apis[index].names)) {
				all[language][name] = append(all[language][name], &apis[index])
			}
		}
	}
	return all
})

// find returns the APIs that a name may be. It files findByEmail under findBy.
func (c catalog) find(name string) []*api {
	if at := strings.Index(name, "By"); at > 0 {
		name = name[:at+len("By")]
	}
	return c[name]
}

// effect is what a call does beyond the process.
type effect uint8

const (
	callsOutside effect = iota + 1
	readsRows
	writesRows
	// runsSQL reads or writes, as its statement says.
	runsSQL
	readsStream
)

// api describes some calls of a library.
type api struct {
	effect effect
	// names are the callee's last names. "findBy" also stands for findByEmail.
	names strs.List
	// on lists what the resolved name may start with. Without it the spelling is
	// enough, since untyped code passes its connections around as plain parameters.
	on strs.List
	// via lists endings, in lower case, of which a name in the receiver must have one.
	via strs.List
	// hint is a word without which a file is not searched for these calls.
	hint string
	// fills is set where an argument must be an address, as &rows is. It spares resolving every other Find.
	fills bool
	// takesModel is set where the first argument must be a class, which tells a database's session from a web one.
	takesModel bool
	// everything lists the names that fetch a whole table when they have no argument.
	everything strs.List
	timeout    timeout
}

func (a *api) queries() bool { return a.effect == readsRows || a.effect == runsSQL }

// timeout says where an outside call may get its time limit, beside a keyword and its client.
type timeout struct {
	// builtIn is set where the library has a default, which only None takes away.
	builtIn bool
	// argument is the position, from 1, of the limit, or of the options or request that hold it.
	argument int
	// later is set where the limit may be put on the call's result.
	later bool
	// notOnClient is set where a client can limit only the wait for a connection.
	notOnClient bool
	// global is text that sets it for the whole process.
	global string
}
