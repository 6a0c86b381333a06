// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The command parser
 *
 * Turns the kernel's copy of a command buffer into chip-neutral commands. It is
 * pure, and refuses only what is malformed whatever the VM holds. A first pass
 * checks the framing and counts, so that the job can be allocated at its size.
 *
 * Attachments are hints that no back end passes on. They are checked and dropped.
 */

#include <linux/minmax.h>
#include <linux/string.h>

#include "uapi/agx_parser.h"
#include "uapi/agx_render_check.h"

/* Nothing in a command buffer need be aligned. */
static struct drm_asahi_cmd_header agx_header_at(const void *cmdbuf, size_t offset)
{
	struct drm_asahi_cmd_header header;

	memcpy(&header, cmdbuf + offset, sizeof(header));
	return header;
}

static bool agx_is_hardware_command(const struct drm_asahi_cmd_header *header)
{
	return header->cmd_type == DRM_ASAHI_CMD_RENDER ||
	       header->cmd_type == DRM_ASAHI_CMD_COMPUTE;
}

/**
 * agx_count_commands() - check a command buffer's framing
 * @cmdbuf: the buffer
 * @size: its size
 * @count: receives the number of render and compute commands
 * @offset: receives where the fault is, if there is one
 *
 * Return: %NULL, or a text that names the field at fault.
 */
const char *agx_count_commands(const void *cmdbuf, size_t size, unsigned int *count,
			       size_t *offset)
{
	struct drm_asahi_cmd_header header;

	*count = 0;
	for (*offset = 0; *offset < size; *offset += sizeof(header) + header.size) {
		if (size - *offset < sizeof(header))
			return "cmdbuf_size ends inside its header";

		header = agx_header_at(cmdbuf, *offset);
		if (size - *offset - sizeof(header) < header.size)
			return "its size reaches beyond cmdbuf_size";
		if (header.cmd_type > DRM_ASAHI_SET_COMPUTE_ATTACHMENTS)
			return "cmd_type is unknown";
		if (agx_is_hardware_command(&header) && ++*count > AGX_MAX_COMMANDS)
			return "cmdbuf has more than max_commands_per_submission";
	}

	return *count ? NULL : "cmdbuf_size covers no render or compute command";
}

static const char *agx_parse_attachments(const struct drm_asahi_cmd_header *header,
					 const void *payload)
{
	struct drm_asahi_attachment attachment;

	if (header->vdm_barrier != DRM_ASAHI_BARRIER_NONE ||
	    header->cdm_barrier != DRM_ASAHI_BARRIER_NONE)
		return "vdm_barrier and cdm_barrier must be NONE for attachments";
	if (header->size % sizeof(attachment))
		return "size is not a whole number of attachments";
	if (header->size > AGX_MAX_ATTACHMENTS * sizeof(attachment))
		return "size is more than max_attachments";

	for (size_t offset = 0; offset < header->size; offset += sizeof(attachment)) {
		memcpy(&attachment, payload + offset, sizeof(attachment));
		if (attachment.pad)
			return "an attachment's pad is not 0";
		if (attachment.flags)
			return "an attachment's flags are unknown";
	}

	return NULL;
}

/* Barrier n names the nth command of its kind in this submit; 0 the last one before it. */
static bool agx_parse_barrier(u16 barrier, unsigned int earlier, u8 *after)
{
	*after = barrier == DRM_ASAHI_BARRIER_NONE ? 0 : earlier - barrier + 1;

	return barrier == DRM_ASAHI_BARRIER_NONE || barrier <= earlier;
}

/* An older client's shorter structure is extended with zeroes; a newer one's tail must be 0. */
static const char *agx_copy_payload(void *to, size_t known, const void *payload, size_t size)
{
	memcpy_and_pad(to, known, payload, size, 0);
	if (size > known && memchr_inv(payload + known, 0, size - known))
		return "size covers unknown fields that are not 0";

	return NULL;
}

static const char *agx_parse_command(const struct drm_asahi_cmd_header *header,
				     const void *payload, const unsigned int *earlier,
				     struct agx_command *command)
{
	command->kind = header->cmd_type == DRM_ASAHI_CMD_RENDER ? AGX_RENDER : AGX_COMPUTE;

	if (!agx_parse_barrier(header->vdm_barrier, earlier[AGX_RENDER],
			       &command->after[AGX_RENDER]))
		return "vdm_barrier names a render that does not precede it";
	if (!agx_parse_barrier(header->cdm_barrier, earlier[AGX_COMPUTE],
			       &command->after[AGX_COMPUTE]))
		return "cdm_barrier names a compute command that does not precede it";

	if (command->kind == AGX_RENDER)
		return agx_copy_payload(&command->render, sizeof(command->render), payload,
					header->size) ?:
		       agx_render_check(&command->render);

	return agx_copy_payload(&command->compute, sizeof(command->compute), payload,
				header->size) ?:
	       agx_compute_check(&command->compute);
}

/**
 * agx_parse_commands() - check and convert a command buffer
 * @cmdbuf: a buffer that has passed agx_count_commands()
 * @size: its size
 * @commands: as many as that counted, zeroed. Their timestamps are left unresolved.
 * @offset: receives where the fault is, if there is one
 *
 * Return: %NULL, or a text that names the field at fault.
 */
const char *agx_parse_commands(const void *cmdbuf, size_t size, struct agx_command *commands,
			       size_t *offset)
{
	unsigned int earlier[AGX_COMMAND_KINDS] = {};
	struct drm_asahi_cmd_header header;
	const char *why;

	for (*offset = 0; *offset < size; *offset += sizeof(header) + header.size) {
		const void *payload = cmdbuf + *offset + sizeof(header);

		header = agx_header_at(cmdbuf, *offset);
		if (agx_is_hardware_command(&header)) {
			why = agx_parse_command(&header, payload, earlier, commands);
			earlier[commands++->kind]++;
		} else {
			why = agx_parse_attachments(&header, payload);
		}
		if (why)
			return why;
	}

	return NULL;
}
