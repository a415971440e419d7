// Package plugin is lingflow's Claude Code plugin. Go embeds the mod, which
// `lingflow init` copies into a project.
package plugin

import _ "embed" // for Mod

// Mod is the JavaScript that hands Claude Code's events to the lingflow program.
//
//go:embed hooks/register.js
var Mod string
