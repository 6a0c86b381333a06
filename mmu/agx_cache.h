/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_CACHE_H
#define AGX_CACHE_H

#include <linux/types.h>

/* Neither waits for the operation to complete: finish a batch with mb(). */
void agx_cache_clean(const void *cpu, size_t size);
/* Cleans and invalidates, so that the next read comes from memory. */
void agx_cache_flush(const void *cpu, size_t size);

#endif /* AGX_CACHE_H */
