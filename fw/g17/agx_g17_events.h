/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_EVENTS_H
#define AGX_G17_EVENTS_H

#include "fw/agx_link.h"

struct agx_g17;

extern const struct agx_link_events agx_g17_link_events;

void agx_g17_drop_diagnostics(struct agx_g17 *g17);
bool agx_g17_poll(struct agx_g17 *g17);
void agx_g17_answer_requests_locked(struct agx_g17 *g17);

#endif /* AGX_G17_EVENTS_H */
