// SPDX-License-Identifier: GPL-2.0-only
#include <sys/socket.h>

#include <linux/netlink.h>

#include "check.h"
#include "uevent.h"

#define KERNEL_EVENTS	1

int uevents_open(void)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = KERNEL_EVENTS };
	int uevents = MUST(socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT));

	MUST(bind(uevents, (struct sockaddr *)&address, sizeof(address)));
	return uevents;
}

unsigned int uevents_count(int uevents, const char *setting)
{
	unsigned int count = 0;
	char event[4096];
	ssize_t size;

	while ((size = recv(uevents, event, sizeof(event) - 1, 0)) > 0) {
		event[size] = 0;
		for (char *at = event; at < event + size; at += strlen(at) + 1)
			count += !strcmp(at, setting);
	}
	CHECK_EQ(errno, EAGAIN);
	return count;
}
