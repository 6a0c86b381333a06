// SPDX-License-Identifier: GPL-2.0-only
/* Linear probing, at most half full. */
#include <stdlib.h>

#include "map.h"

#define MIN_CAPACITY	16

static size_t home(const struct map *map, u64 key)
{
	return key * 0x9e3779b97f4a7c15 >> (64 - __builtin_ctzll(map->capacity));
}

static size_t after(const struct map *map, size_t i)
{
	return (i + 1) & (map->capacity - 1);
}

/* Where the key is, or would go. */
static struct map_entry *find(const struct map *map, u64 key)
{
	size_t i = home(map, key);

	while (map->entries[i].value && map->entries[i].key != key)
		i = after(map, i);
	return &map->entries[i];
}

u64 map_get(const struct map *map, u64 key)
{
	return map->count ? find(map, key)->value : 0;
}

static void grow(struct map *map)
{
	struct map old = *map;

	map->capacity = MAX(2 * old.capacity, MIN_CAPACITY);
	map->entries = model_alloc(map->capacity * sizeof(*map->entries));
	for (struct map_entry *e = map_next(&old, NULL); e; e = map_next(&old, e))
		*find(map, e->key) = *e;
	free(old.entries);
}

/* The entries that follow may have been placed with this one in their way. */
static void remove_entry(struct map *map, struct map_entry *entry)
{
	entry->value = 0;
	map->count--;
	for (size_t i = after(map, entry - map->entries); map->entries[i].value;
	     i = after(map, i)) {
		struct map_entry moved = map->entries[i];

		map->entries[i].value = 0;
		*find(map, moved.key) = moved;
	}
}

void map_put(struct map *map, u64 key, u64 value)
{
	struct map_entry *entry;

	if (!value) {
		if (map_get(map, key))
			remove_entry(map, find(map, key));
		return;
	}
	if (2 * map->count >= map->capacity)
		grow(map);
	entry = find(map, key);
	map->count += !entry->value;
	*entry = (struct map_entry){ key, value };
}

void map_clear(struct map *map)
{
	free(map->entries);
	*map = (struct map){};
}

struct map_entry *map_next(const struct map *map, struct map_entry *entry)
{
	for (size_t i = entry ? entry - map->entries + 1 : 0; i < map->capacity; i++)
		if (map->entries[i].value)
			return &map->entries[i];
	return NULL;
}
