/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_CACHE_H
#define AGX_CACHE_H

#include <linux/string.h>
#include <linux/types.h>

#include <asm/barrier.h>
#include <asm/byteorder.h>

#define AGX_CACHE_LINE	64

/* Neither waits for the operation to complete: finish a batch with mb(). */
void agx_cache_clean(const void *cpu, size_t size);
/* Cleans and invalidates, so that the next read comes from memory. */
void agx_cache_flush(const void *cpu, size_t size);

/* Makes the next access see what another processor wrote. */
static inline void agx_cache_refetch(const void *cpu, size_t size)
{
	agx_cache_flush(cpu, size);
	mb(); /* The stale lines must be gone first. */
}

/* Makes another processor see these bytes before any that are written later. */
static inline void agx_cache_publish(const void *cpu, size_t size)
{
	agx_cache_clean(cpu, size);
	mb(); /* The lines must have reached memory first. */
}

/* These two are for words in a line that the other processor writes too. */
static inline u32 agx_cache_read_word(const __le32 *word)
{
	agx_cache_refetch(word, sizeof(*word));

	return le32_to_cpu(READ_ONCE(*word));
}

static inline void agx_cache_write_word(__le32 *word, u32 value)
{
	agx_cache_refetch(word, sizeof(*word));
	WRITE_ONCE(*word, cpu_to_le32(value));
	agx_cache_publish(word, sizeof(*word));
}

/* The same for bytes that need not change at once. */
static inline void agx_cache_write(void *cpu, const void *bytes, size_t size)
{
	agx_cache_refetch(cpu, size);
	memcpy(cpu, bytes, size);
	agx_cache_publish(cpu, size);
}

#endif /* AGX_CACHE_H */
