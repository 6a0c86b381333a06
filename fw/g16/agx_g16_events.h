/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_EVENTS_H
#define AGX_G16_EVENTS_H

#include "fw/agx_command.h"
#include "fw/agx_link.h"

struct agx_g16;
struct agx_g16_lanes;
struct agx_g16_work;

extern const struct agx_link_events agx_g16_link_events;

void agx_g16_events_init(struct agx_g16 *g16);
bool agx_g16_poll(struct agx_g16 *g16);
bool agx_g16_request_is_pending(struct agx_g16 *g16);
void agx_g16_answer_requests_locked(struct agx_g16 *g16);

/* Under &agx_g16.irq_lock. */
void agx_g16_drop_requests_locked(struct agx_g16 *g16);
void agx_g16_report_work_locked(struct agx_g16 *g16, struct agx_g16_work *work);
bool agx_g16_report_finished_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
				    enum agx_command_kind kind);

#endif /* AGX_G16_EVENTS_H */
