package model

import (
	"errors"
	"slices"
	"strings"
)

func (f *File) addTo(s *Set) error {
	return errors.Join(addAll(s, f.Types), addAll(s, f.Sources), addAll(s, f.Handlers), addAll(s, f.Sinks),
		addAll(s, f.Sanitizers), addAll(s, f.Guards), addAll(s, f.Propagators), addAll(s, f.Marks))
}

func addAll[E interface{ addTo(*Set) error }](s *Set, entries []E) error {
	for _, entry := range entries {
		if err := entry.addTo(s); err != nil {
			return err
		}
	}
	return nil
}

// compiler turns the words of one entry into a set's types, and gathers the faults in them.
type compiler struct{ err error }

func (c *compiler) check(err error) { c.err = errors.Join(c.err, err) }

func (c *compiler) names(words Words) []string {
	names, err := words.expanded()
	c.check(err)
	return names
}

func (c *compiler) classes(words Words) Class {
	classes, err := parseClasses(words.fields())
	c.check(err)
	return classes
}

func (c *compiler) slots(words Words, fallback ...Slot) []Slot {
	slots, err := parseSlots(words, fallback...)
	c.check(err)
	return slots
}

func (c *compiler) conditions(words Words) []Condition {
	conditions, err := parseConditions(words)
	c.check(err)
	return conditions
}

func addNames[T any](table map[string]T, names []string, entry T) {
	for _, name := range names {
		table[name] = entry
	}
}

func (e TypeEntry) addTo(s *Set) error { return s.Types.add(e.Name, e.Is) }

func (e SourceEntry) addTo(s *Set) error {
	if len(e.Name)+len(e.Parameter)+len(e.Variable)+len(e.Annotation) == 0 {
		return errors.New("a source needs one of name, parameter, variable and annotation")
	}
	var c compiler
	source := &Source{
		Origin: Origin(max(0, slices.Index(originNames, e.Origin))), Fields: e.Holds == "fields", Captures: e.Holds == "captures",
		Safe: c.classes(e.Safe), Into: c.slots(e.Into), Unless: c.conditions(e.Unless),
	}
	names := c.names(e.Name)
	for _, name := range names {
		if owner, _ := Split(name); owner != "" && source.Origin == Request {
			_, last := Split(owner)
			s.RequestTypes[owner], s.RequestTypeNames[last] = true, true
		}
	}
	addNames(s.Parameters, c.names(e.Parameter), source)
	addNames(s.Variables, c.names(e.Variable), source)
	return errors.Join(c.err, s.Sources.add(names, source), s.Annotations.add(e.Annotation, source))
}

func (e HandlerEntry) addTo(s *Set) error {
	if len(e.Decorator)+len(e.Call)+len(e.Signature)+len(e.Base)+len(e.Method) == 0 {
		return errors.New("a handler needs one of decorator, call, signature, base and method")
	}
	if len(e.Reads) > 0 && len(e.Signature) == 0 {
		return errors.New("a handler with reads needs a signature")
	}
	var c compiler
	handler := &Handler{
		Parameters: e.Parameters.fields(), Keys: e.Keys.fields(), Reads: e.Reads.fields(), After: e.After.fields(), Fields: e.Fields == Input,
		Base: c.names(e.Base), Method: c.names(e.Method), Except: c.names(e.Except),
		Returns: c.classes(e.Returns), When: c.conditions(e.When), Unless: c.conditions(e.Unless),
	}
	for _, names := range e.Signature.fields() {
		handler.Signature = append(handler.Signature, strings.Split(strings.Trim(names, "()"), "|"))
	}
	if len(e.Decorator)+len(e.Call) == 0 {
		s.Conventions = append(s.Conventions, handler)
	}
	return errors.Join(c.err, s.Decorators.add(e.Decorator, handler), s.Registrations.add(e.Call, handler))
}

func (e SinkEntry) addTo(s *Set) error {
	if len(e.Call)+len(e.Set)+len(e.Key) == 0 {
		return errors.New("a sink needs one of call, set and key")
	}
	var c compiler
	sink := &Sink{Form: e.Form, Class: c.classes(e.Class), Args: c.slots(e.Args, Slot{}), When: c.conditions(e.When), Unless: c.conditions(e.Unless)}
	addNames(s.Keys, c.names(e.Key), sink)
	return errors.Join(c.err, s.Calls.add(e.Call, sink), s.Assignments.add(e.Set, sink))
}

func (e SanitizerEntry) addTo(s *Set) error {
	class, err := parseClasses(e.Class.fields())
	return errors.Join(err, s.Sanitizers.add(e.Call, Sanitizer{class, e.Only}))
}

func (e GuardEntry) addTo(s *Set) error {
	var c compiler
	guard := &Guard{Class: c.classes(e.Class), Args: c.slots(e.Args, Slot{}), Passes: e.Passes}
	return errors.Join(c.err, s.Guards.add(e.Call, guard))
}

func (e PropagatorEntry) addTo(s *Set) error {
	op, err := parseOp(e.Op)
	c := compiler{err}
	propagator := &Propagator{Op: op, From: c.slots(e.From), Restores: c.classes(e.Restores), When: c.conditions(e.When), Unless: c.conditions(e.Unless)}
	if e.To != "result" {
		propagator.To = c.slots(Words{e.To})
	}
	return errors.Join(c.err, s.Propagators.add(e.Call, propagator))
}

func (e MarkEntry) addTo(s *Set) error {
	var c compiler
	mark := &Mark{Name: e.Mark, Clears: e.Clears, When: c.conditions(e.When), Unless: c.conditions(e.Unless)}
	return errors.Join(c.err, s.Marks.add(e.Call, mark))
}
