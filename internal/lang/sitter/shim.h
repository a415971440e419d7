#include <stdbool.h>
#include <stdint.h>

// A node of the flattened tree. Nodes lie in pre-order from index 1; 0 is the absent node.
typedef struct {
  uint32_t start, end;
  uint32_t parent;
  uint32_t after; // the first node past this subtree
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
} lf_node;

enum { LF_NAMED = 1, LF_TRIVIA = 2, LF_MISSING = 4 };

typedef enum { LF_PARSED, LF_BROKEN, LF_TOO_DEEP, LF_TOO_COSTLY } lf_status;

typedef struct {
  uint32_t depth;
  uint64_t work;   // ten to a parser step, and one to 32 bytes read by the lexer
  uint64_t memory; // in bytes
} lf_limits;

typedef struct {
  lf_status status;
  uint32_t offset; // where a limit was passed
  uint32_t count;
  lf_node *nodes; // the caller frees it
} lf_tree;

typedef struct {
  uint32_t row, column;
} lf_point;

void lf_install_allocator(void);
lf_tree lf_parse(const void *language, const char *source, uint32_t length, lf_limits limits);
lf_point lf_first_fault(const void *language, const char *source, uint32_t length, lf_limits limits, uint32_t enough);
