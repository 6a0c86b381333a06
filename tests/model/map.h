/* SPDX-License-Identifier: GPL-2.0-only */
/* A hash table from numbers to non-zero numbers or pointers. A zeroed one is empty. */
#ifndef MODEL_MAP_H
#define MODEL_MAP_H

#include "core.h"

struct map_entry {
	u64 key;
	u64 value;
};

struct map {
	struct map_entry *entries;
	size_t capacity;
	size_t count;
};

/* 0 if the key is absent. */
u64 map_get(const struct map *map, u64 key);

/* A value of 0 removes the key. */
void map_put(struct map *map, u64 key, u64 value);
void map_clear(struct map *map);

/* The entry after @entry, the first for NULL, and NULL at the end. */
struct map_entry *map_next(const struct map *map, struct map_entry *entry);

static inline void *map_get_pointer(const struct map *map, u64 key)
{
	return (void *)(uintptr_t)map_get(map, key);
}

static inline void map_put_pointer(struct map *map, u64 key, void *pointer)
{
	map_put(map, key, (uintptr_t)pointer);
}

#endif /* MODEL_MAP_H */
