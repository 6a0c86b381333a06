/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts that the tests assert and the benchmark reports. */
#ifndef GUEST_MEASURE_H
#define GUEST_MEASURE_H

#include "test.h"

#define WORKER_EVENTS	"workqueue:workqueue_execute_start"
#define TIMER_EVENTS	"timer:timer_expire_entry workqueue:workqueue_queue_work"

/*
 * Under the rig's --icount the performance counter for instructions is exact and, unlike the
 * clock, stands still while the CPU waits. It covers every task and interrupt.
 */
u64 instructions_run(void);

/* How many worker and timer events in a @trace belong to the driver. */
unsigned int driver_events(const char *trace);

/* The GPU's TLB invalidations of any kind since the machine started. */
u64 tlb_invalidations(void);

/* Calls to the page allocator by anyone, except the slab allocator, which refills now and then. */
void page_allocations_start(void);
u64 page_allocations_stop(void);

/* Unlike MemFree, this is exact: it includes the pages that the CPUs keep at hand. */
u64 ram_free_kib(void);

/* Opens the device @count times, with a VM each. Returns the KiB that one of them takes. */
u64 open_with_vm_kib(unsigned int count);

#define COMPUTE_BACKLOG	100

/* Renders frames beside that many compute jobs. Returns the most that a frame waited for. */
u64 frames_beside_backlog(enum drm_asahi_priority priority);

#endif /* GUEST_MEASURE_H */
