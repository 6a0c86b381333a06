/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's uevents, as udev would get them. */
#ifndef GUEST_UEVENT_H
#define GUEST_UEVENT_H

int uevents_open(void);

/* How many of the events since the last call have the variable @setting, as in "A=b". */
unsigned int uevents_count(int uevents, const char *setting);

#endif /* GUEST_UEVENT_H */
