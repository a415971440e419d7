// An allocator for one parse. Tree-sitter makes a small allocation for each node; here
// that is a pointer bump, and the whole tree is released without being walked.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ARENA_CHUNK = 256 << 10, ARENA_SMALL = 512, ARENA_STEP = 16, ARENA_BINS = 96 };

typedef struct link {
  struct link *next;
} link;

typedef struct {
  char *next, *end;
  link *chunks;
  link *freed[ARENA_BINS];
  uint64_t size;
} arena;

// A parse runs within one cgo call, and so on one thread.
static _Thread_local arena *current;

// Small sizes are binned in steps, and larger ones by powers of two.
static inline size_t bin_of(size_t size) {
  if (size <= ARENA_SMALL) return (size + ARENA_STEP - 1) / ARENA_STEP;
  return ARENA_SMALL / ARENA_STEP + 64 - __builtin_clzll((size - 1) / ARENA_SMALL);
}

static inline size_t size_of(size_t bin) {
  if (bin <= ARENA_SMALL / ARENA_STEP) return bin * ARENA_STEP;
  return (size_t)ARENA_SMALL << (bin - ARENA_SMALL / ARENA_STEP);
}

static void arena_grow(arena *a, size_t needed) {
  size_t size = sizeof(link) + (needed > ARENA_CHUNK ? needed : ARENA_CHUNK);
  link *chunk = malloc(size);
  if (!chunk) abort();
  chunk->next = a->chunks;
  a->chunks = chunk;
  a->next = (char *)(chunk + 1);
  a->end = (char *)chunk + size;
  a->size += size;
}

// A block is preceded by its bin.
static void *arena_malloc(size_t size) {
  arena *a = current;
  size_t bin = bin_of(size ? size : 1);
  link *reused = a->freed[bin];
  if (reused) {
    a->freed[bin] = reused->next;
    return reused;
  }
  size_t needed = sizeof(size_t) + size_of(bin);
  if ((size_t)(a->end - a->next) < needed) arena_grow(a, needed);
  size_t *header = (size_t *)a->next;
  a->next += needed;
  *header = bin;
  return header + 1;
}

static void arena_free(void *block) {
  if (!block) return;
  link **list = &current->freed[((size_t *)block)[-1]];
  ((link *)block)->next = *list;
  *list = block;
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void *arena_realloc(void *block, size_t size) {
  if (!block) return arena_malloc(size);
  size_t held = size_of(((size_t *)block)[-1]);
  if (size <= held) return block;
  void *moved = memcpy(arena_malloc(size), block, held);
  arena_free(block);
  return moved;
}

static void arena_release(arena *a) {
  for (link *chunk = a->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
}
