/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_WATCHDOG_H
#define AGX_WATCHDOG_H

#include <linux/types.h>

/**
 * struct agx_watchdog - when the GPU last showed signs of life, in jiffies
 * @progress: something finished, or an idle GPU was given work; written from any context
 * @growth: the firmware asked for TVB blocks; under &agx_fw.lock
 * @running: something is outstanding; under &agx_fw.lock
 */
struct agx_watchdog {
	unsigned long progress;
	unsigned long growth;
	bool running;
};

void agx_watchdog_start(struct agx_watchdog *watchdog);
void agx_watchdog_stop(struct agx_watchdog *watchdog);
void agx_watchdog_note_progress(struct agx_watchdog *watchdog);
void agx_watchdog_note_growth(struct agx_watchdog *watchdog);
unsigned int agx_watchdog_expired(const struct agx_watchdog *watchdog);
unsigned int agx_watchdog_overdue(unsigned long waited);

#endif /* AGX_WATCHDOG_H */
