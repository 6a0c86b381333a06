// SPDX-License-Identifier: GPL-2.0-only
/*
 * agxctl enable and disable: choose the GPU's driver for the next boot.
 *
 * Neither loads or unloads anything, since the firmware starts only once per boot. Both lead from
 * the configuration on the disk to another. What cannot be done safely becomes a step for the user.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>

#include "boot_loader.h"
#include "commands.h"
#include "competitor.h"
#include "doctor.h"
#include "initramfs.h"
#include "json.h"
#include "once.h"
#include "system.h"

#define FLAG_ONCE	0

#define AT_THE_MENU	"press e in the boot menu and add %s to the line that starts with 'linux'"
#define IN_THE_LOADER	"the kernel's command line, in the boot loader's configuration."

#define UNKNOWN_INITCALL \
	"The function that starts %s is unknown. Find it by booting with initcall_debug, and put " \
	KERNEL_WORD_KEY "FUNCTION on " IN_THE_LOADER

#define FORCED_BY_THE_KERNEL \
	"agx.force_probe also enables agx. Unless it was typed for this boot, take it off " \
	IN_THE_LOADER

#define UNRECORDED_WORD \
	"If %s is there to keep the GPU's other driver out, run " \
	"'grubby --update-kernel=ALL --remove-args=%s'."

struct change {
	struct config from;
	struct config to;
	/* The competitors that are built into the kernel. */
	struct list built_in;
	struct list done;
	/* What is left to the user. */
	struct list steps;
};

#define note_done(change, ...)	list_add(&(change)->done, text_of(__VA_ARGS__))
#define add_step(change, ...)	list_add(&(change)->steps, text_of(__VA_ARGS__))

/* Keeps a second agxctl waiting until this one ends. */
static void lock_configuration(void)
{
	int fd = open("/etc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0)
		flock(fd, LOCK_EX);
}

static void add_all(struct list *list, struct list more)
{
	list_for_each(item, more)
		list_add_once(list, item);
}

/* A competitor that is being kept out holds nothing, so the earlier records count too. */
static void plan_for_competitors(struct change *change)
{
	struct config *to = &change->to, this_boot;

	config_read(THIS_BOOT_CONFIG_PATH, &this_boot);
	add_all(&to->modules, change->from.modules);
	add_all(&to->modules, this_boot.modules);
	add_all(&to->initcalls, change->from.initcalls);
	add_all(&to->initcalls, this_boot.initcalls);
	find_competitors(&to->modules, &change->built_in);

	list_for_each(module, change->built_in) {
		const char *initcall = find_initcall(module);

		if (initcall)
			list_add_once(&to->initcalls, initcall);
		else
			add_step(change, UNKNOWN_INITCALL, module);
	}
}

/* A word that the user was told to add stays the user's to remove. */
static bool user_keeps_word(const struct change *change)
{
	return change->from.editor == EDITOR_USER && change->to.mode == MODE_ALWAYS &&
	       equal(config_kernel_word(&change->from), config_kernel_word(&change->to));
}

/* Once the record is deleted, what grubby has added cannot be told from the user's own. */
static void find_unrecorded_words(struct change *change)
{
	struct list words = boot_loader_grubby_words();

	list_for_each(word, words)
		add_step(change, UNRECORDED_WORD, word, word);
}

static void take_word_off(struct change *change)
{
	const char *word = config_kernel_word(&change->from);
	enum editor editor = change->from.editor;

	/* The user may have deleted the record. */
	if (editor != EDITOR_GRUB_FOLDER && boot_loader_has_own_file()) {
		editor = EDITOR_GRUB_FOLDER;
		word = word ?: KERNEL_WORD_KEY;
	}
	if (editor == EDITOR_NONE && change->to.mode != MODE_ALWAYS)
		find_unrecorded_words(change);

	if (editor == EDITOR_NONE || (editor == EDITOR_USER && user_keeps_word(change)))
		return;

	if (boot_loader_remove(editor, word))
		note_done(change, "Took %s off the kernel's command line.", word);
	else if (editor == EDITOR_GRUB_FOLDER && !boot_loader_has_own_file())
		add_step(change, "Run 'update-grub', to take %s off the command line.", word);
	else
		add_step(change, "Take %s off " IN_THE_LOADER, word);
}

/* The record comes first, so that an interrupted run can still be undone. */
static const char *put_word_on(struct change *change)
{
	struct config *to = &change->to;
	const char *word = config_kernel_word(to), *error;

	to->editor = user_keeps_word(change) ? EDITOR_USER : boot_loader_editor();
	error = config_write(CONFIG_PATH, to);
	if (error)
		return error;
	if (boot_loader_add(to->editor, word)) {
		note_done(change, "Put %s on the kernel's command line.", word);
		return NULL;
	}

	if (!user_keeps_word(change) || !list_has(split(read_line("/proc/cmdline"), " "), word))
		add_step(change, "Put %s on " IN_THE_LOADER, word);
	to->editor = EDITOR_USER;

	return config_write(CONFIG_PATH, to);
}

static const char *replace_file(struct change *change)
{
	const char *error, *saved;

	if (change->from.edited) {
		error = owned_file_set_aside(CONFIG_PATH, &saved);
		if (error)
			return error;
		note_done(change, "Kept the edited %s as %s, where it has no effect.", CONFIG_PATH,
			  saved);
	}

	if (change->to.mode != MODE_DISABLED) {
		error = config_write(CONFIG_PATH, &change->to);
		if (!error)
			note_done(change, "Wrote %s.", CONFIG_PATH);
		return error;
	}

	error = owned_file_remove(CONFIG_PATH);
	if (error)
		return error;
	if (change->from.mode != MODE_DISABLED && !change->from.edited)
		note_done(change, "Removed %s.", CONFIG_PATH);
	/* A line that the user added cannot be told from agxctl's own. */
	list_for_each(module, change->from.modules)
		note_done(change, "The line 'blacklist %s' no longer applies.", module);

	return owned_file_remove(THIS_BOOT_CONFIG_PATH);
}

/*
 * Returns NULL, or what went wrong. In this order an interrupted run can be repeated: the file
 * never lacks its service, and is not replaced while it is the record of a word.
 */
static const char *apply(struct change *change)
{
	const char *word = config_kernel_word(&change->to), *error;
	bool once = change->to.mode == MODE_ONCE;

	if (once) {
		error = once_service_install();
		if (error)
			return error;
		note_done(change, "Wrote %s.", ONCE_UNIT);
	}
	take_word_off(change);
	error = replace_file(change);
	if (error)
		return error;

	if (!once)
		return once_service_remove() ?: (word ? put_word_on(change) : NULL);

	if (word)
		add_step(change, "At the next boot, " AT_THE_MENU ".", word);
	if (!exists("/run/systemd/system"))
		add_step(change, "There is no systemd: after the next boot, run 'agxctl boot'.");

	return NULL;
}

static bool forces_probe(const char *path)
{
	struct list lines = split(read_whole(path, NULL), "\n");

	list_for_each(line, lines) {
		struct list words = split(module_name(line), " \t");

		if (words.count < 3 || !equal(words.items[0], "options") ||
		    !equal(words.items[1], "agx"))
			continue;

		list_for_each(word, words) {
			const char *value = after(word, "force_probe=");

			if (equal(word, "force_probe") || (value && strspn(value, "1yY")))
				return true;
		}
	}

	return false;
}

/* Whatever else would start the driver at every boot. */
static void find_other_switches(struct change *change)
{
	struct list files = find_paths("/{etc,usr/local/lib,usr/lib}/modprobe.d/*.conf");
	struct list values = command_line_values("agx.force_probe");

	list_for_each(path, files) {
		if (forces_probe(path))
			add_step(change, "%s also enables agx: remove force_probe from it.", path);
	}
	if (values.count && strspn(values.items[values.count - 1], "1yY"))
		add_step(change, FORCED_BY_THE_KERNEL);
}

/* A stale copy that only keeps a module out is harmless: udev loads that module later. */
static void check_initramfs(struct change *change)
{
	struct list modules = {};
	const char *step;

	if (change->from.mode == MODE_ALWAYS || change->to.mode == MODE_ALWAYS)
		list_add(&modules, "agx");
	add_all(&modules, change->to.modules);

	step = modules.count ? initramfs_step(modules) : NULL;
	if (step)
		list_add(&change->steps, step);
}

static void print_steps(const struct change *change)
{
	for (size_t i = 0; i < change->steps.count; i++)
		printf("  %zu. %s\n", i + 1, change->steps.items[i]);
}

static void print_text(const struct change *change)
{
	static const char *const outcomes[] = {
		[MODE_DISABLED] = "agx is disabled from the next boot on.",
		[MODE_ONCE] = "agx is enabled for the next boot only.",
		[MODE_ALWAYS] = "agx is enabled from the next boot on.",
	};

	list_for_each(module, change->to.modules)
		printf("Another driver competes for the GPU: %s.\n",
		       describe_competitor(&(struct competitor){ module, false }));
	list_for_each(module, change->built_in)
		printf("Another driver competes for the GPU: %s.\n",
		       describe_competitor(&(struct competitor){ module, true }));
	list_for_each(line, change->done)
		puts(line);

	printf("%s%s\n", change->steps.count ? "Once you have taken the steps below, " : "",
	       outcomes[change->to.mode]);
	print_steps(change);

	if (change->to.mode == MODE_ONCE)
		puts("\nIf the screen stays dark, hold the power button, and start again.");
	else if (change->to.mode == MODE_ALWAYS || change->from.mode == MODE_ALWAYS)
		printf("\nIf the screen stays dark, start again, " AT_THE_MENU ".%s\n", WAY_BACK,
		       change->to.mode == MODE_ALWAYS ? " Then run 'agxctl disable'." : "");
}

static void print_json(const struct change *change)
{
	json_begin_object(NULL);
	json_string("mode", mode_name(change->to.mode));
	list_to_json("competing_modules", change->to.modules);
	list_to_json("competing_built_in", change->built_in);
	json_string("kernel_word", config_kernel_word(&change->to));
	list_to_json("done", change->done);
	list_to_json("steps", change->steps);
	json_string("way_back", WAY_BACK);
	json_end_object();
}

/* The next run may have no record left from which to tell these again. */
static enum status fail_midway(const struct change *change, const char *error, bool json)
{
	if (json) {
		json_begin_object(NULL);
		json_string("error", error);
		list_to_json("done", change->done);
		list_to_json("steps", change->steps);
		json_end_object();
	} else {
		list_for_each(line, change->done)
			puts(line);
		if (change->steps.count)
			puts("Left to you:");
		print_steps(change);
	}

	fflush(stdout);
	fprintf(stderr, "agxctl: %s\n", error);
	if (change->done.count)
		fputs("agxctl: the change is half made; put that right and run it again\n", stderr);

	return STATUS_UNAVAILABLE;
}

static enum status switch_to(enum mode mode, const struct invocation *invocation)
{
	struct change change = { .to.mode = mode };
	enum ownership ownership;
	const char *error;

	lock_configuration();
	ownership = config_read(CONFIG_PATH, &change.from);
	if (ownership == FILE_UNKNOWN_FORMAT ||
	    (ownership == FILE_FOREIGN && mode != MODE_DISABLED))
		return fail(STATUS_BAD_INPUT, "%s", owned_file_obstacle(CONFIG_PATH));
	if (mode == MODE_ONCE && owned_file_obstacle(ONCE_UNIT))
		return fail(STATUS_BAD_INPUT, "%s", owned_file_obstacle(ONCE_UNIT));

	if (mode != MODE_DISABLED)
		plan_for_competitors(&change);
	error = apply(&change);
	if (error)
		return fail_midway(&change, error, invocation->json);

	if (ownership == FILE_FOREIGN && strstr(read_whole(CONFIG_PATH, NULL) ?: "", "blacklist "))
		add_step(&change, "%s may keep another driver out: look at its blacklist lines.",
			 CONFIG_PATH);
	if (mode != MODE_ALWAYS)
		find_other_switches(&change);
	check_initramfs(&change);

	if (invocation->json)
		print_json(&change);
	else
		print_text(&change);

	return change.steps.count ? STATUS_PROBLEM : STATUS_OK;
}

static enum status run_enable(const struct invocation *invocation)
{
	/* Keeping a working driver out for one that cannot start would leave the GPU unused. */
	static struct finding (*const conditions[])(void) = {
		check_chip, check_firmware, check_boot_loader, check_module,
	};

	for (size_t i = 0; i < ARRAY_SIZE(conditions); i++) {
		struct finding finding = conditions[i]();

		if (finding.verdict != VERDICT_OK)
			return fail(STATUS_UNAVAILABLE, "nothing was changed: %s. Remedy: %s",
				    printable(finding.message), finding.remedy);
	}

	return switch_to(invocation->flags[FLAG_ONCE] ? MODE_ONCE : MODE_ALWAYS, invocation);
}

static enum status run_disable(const struct invocation *invocation)
{
	return switch_to(MODE_DISABLED, invocation);
}

const struct command enable_command = {
	.name = "enable",
	.summary = "let agx drive the GPU from the next boot on",
	.details = "Keeps any other driver of the GPU out, and says how to get back. The status\n"
		   "is 1 if a step is left to you, and 3 if agx could not work on this machine.",
	.flags[FLAG_ONCE] = { "once", "for the next boot only, even if that boot hangs" },
	.run = run_enable,
};

const struct command disable_command = {
	.name = "disable",
	.summary = "undo enable from the next boot on",
	.details = "A running driver is left alone. The status is 1 if a step is left to you.",
	.run = run_disable,
};
