// Parses and flattens a file in one call from Go: a call for each node would cost as
// much as the parse.
#include "shim.h"

#include <stdio.h>

#include "api.h"
#include "arena.h"

// The lexer is fed in pieces, so that reading the same text again counts as work.
// Progress is reported every hundred parser steps.
enum { PIECE = 1024, BYTES_PER_WORK = 32, WORK_PER_REPORT = 1000 };

typedef struct {
  const char *source;
  uint32_t length, offset;
  lf_limits limits;
  uint64_t work;
  arena memory;
  lf_point reached;
  bool failed;
  uint32_t enough; // the offset past which a fault is not sought, or 0
} job;

void lf_install_allocator(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

static bool spent(const job *j) { return j->work > j->limits.work || j->memory.size > j->limits.memory; }

static const char *read_piece(void *payload, uint32_t offset, TSPoint point, uint32_t *size) {
  job *j = payload;
  uint32_t left = offset < j->length && !spent(j) ? j->length - offset : 0;
  *size = left < PIECE ? left : PIECE;
  j->work += *size / BYTES_PER_WORK;
  return left ? j->source + offset : "";
}

static bool should_stop(TSParseState *state) {
  job *j = state->payload;
  j->offset = state->current_byte_offset;
  j->work += WORK_PER_REPORT;
  return j->failed || spent(j) || (j->enough && j->offset > j->enough);
}

static TSTree *run(job *j, const void *language, TSLogger logger) {
  current = &j->memory;
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_logger(parser, logger);
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){j, read_piece}, (TSParseOptions){j, should_stop});
  ts_parser_delete(parser); // a grammar's scanner allocates outside the arena
  return tree;
}

static lf_node describe(const TSTreeCursor *cursor, uint32_t parent) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  uint8_t flags = ts_node_is_named(node) ? LF_NAMED : 0;
  if (ts_node_is_extra(node) && !ts_node_is_error(node)) flags = LF_TRIVIA;
  lf_node flat = {ts_node_start_byte(node), ts_node_end_byte(node), parent, 0, ts_node_symbol(node),
                  ts_tree_cursor_current_field_id(cursor), flags};
  if (flat.start == flat.end && ts_node_is_missing(node)) flat.flags |= LF_MISSING;
  return flat;
}

static lf_tree flatten(TSNode root, uint32_t max_depth) {
  lf_node *nodes = malloc((ts_node_descendant_count(root) + 1) * sizeof(lf_node));
  if (!nodes) abort();
  nodes[0] = (lf_node){0};
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (uint32_t count = 1, parent = 0, depth = 0;;) {
    uint32_t id = count++;
    nodes[id] = describe(&cursor, parent);
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      if (++depth > max_depth) return (lf_tree){LF_TOO_DEEP, nodes[id].start, 0, nodes};
      parent = id;
      continue;
    }
    nodes[id].after = count;
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return (lf_tree){ts_node_has_error(root) ? LF_BROKEN : LF_PARSED, 0, count, nodes};
      nodes[parent].after = count;
      parent = nodes[parent].parent;
      depth--;
    }
  }
}

lf_tree lf_parse(const void *language, const char *source, uint32_t length, lf_limits limits) {
  job j = {source, length, 0, limits};
  TSTree *tree = run(&j, language, (TSLogger){0});
  lf_tree flat = {LF_TOO_COSTLY, j.offset};
  if (tree && !spent(&j)) flat = flatten(ts_tree_root_node(tree), limits.depth);
  arena_release(&j.memory);
  return flat;
}

// The parser logs the position of each attempt, and "resume" once all have failed.
static void watch(void *payload, int type, const char *message) {
  job *j = payload;
  if (j->failed || type != 0) return;
  j->failed = strncmp(message, "resume version", 14) == 0;
  lf_point at;
  if (strncmp(message, "process version", 15) != 0) return;
  if (sscanf(strstr(message, "row:"), "row:%u, col:%u", &at.row, &at.column) != 2) return;
  if (at.row > j->reached.row || (at.row == j->reached.row && at.column > j->reached.column)) j->reached = at;
}

// Returns the end of the last token that fits the grammar. The tree cannot tell: after
// recovery an error node may start at the top of the file.
lf_point lf_first_fault(const void *language, const char *source, uint32_t length, lf_limits limits, uint32_t enough) {
  job j = {source, length, 0, limits, .enough = enough};
  run(&j, language, (TSLogger){&j, watch});
  arena_release(&j.memory);
  return j.reached;
}
