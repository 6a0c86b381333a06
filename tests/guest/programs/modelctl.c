// SPDX-License-Identifier: GPL-2.0-only
/* Sends one command to the firmware model and prints the reply. */
#include <stdio.h>
#include <stdlib.h>

#include "control.h"

int main(int argc, char **argv)
{
	char command[MODEL_REPLY_SIZE] = "", reply[MODEL_REPLY_SIZE];
	size_t size = 0;
	int status;

	if (argc < 2 || argv[1][0] == '-') {
		fputs("usage: modelctl set KEY=VALUE... | get NAME | counters\n", stderr);
		return 2;
	}

	for (int i = 1; i < argc && size < sizeof(command); i++)
		size += snprintf(command + size, sizeof(command) - size, "%s%s", size ? " " : "",
				 argv[i]);

	status = model_try(command, reply);
	if (status) {
		fprintf(stderr, "modelctl: %s: %s\n", command, reply[0] ? reply : strerror(status));
		return EXIT_FAILURE;
	}
	if (reply[0])
		printf("%s%s", reply, reply[strlen(reply) - 1] == '\n' ? "" : "\n");
	return EXIT_SUCCESS;
}
