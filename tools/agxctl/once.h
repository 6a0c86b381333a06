/* SPDX-License-Identifier: GPL-2.0-only */
/* The service that runs 'agxctl boot' at the next start. These return NULL, or what went wrong. */
#ifndef AGXCTL_ONCE_H
#define AGXCTL_ONCE_H

#define ONCE_UNIT	"/etc/systemd/system/agx-once.service"

const char *once_service_install(void);
const char *once_service_remove(void);

#endif /* AGXCTL_ONCE_H */
