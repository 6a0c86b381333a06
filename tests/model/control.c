// SPDX-License-Identifier: GPL-2.0-only
/* Options, counters, and the window through which a guest reaches them. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "control.h"

#define BLANKS		" \t\n"
#define WORD_SIZE	128

static void add_table(struct owned_table *tables, const void *table, void *owner)
{
	size_t i = 0;

	while (tables[i].table)
		i++;
	/* The last entry ends the list. */
	if (i == MODEL_MAX_TABLES - 1)
		abort();
	tables[i] = (struct owned_table){ table, owner };
}

static u64 *field_of(void *owner, size_t offset)
{
	return (u64 *)((char *)owner + offset);
}

void model_add_options(struct model *m, const struct option *table, void *owner)
{
	add_table(m->options, table, owner);
	for (; table->name; table++)
		*field_of(owner, table->offset) = table->initial;
}

void model_add_counters(struct model *m, const struct counter *table, void *owner)
{
	add_table(m->counters, table, owner);
}

/* Copies the next word of *@text, cut to fit, and steps over it. */
static bool next_word(const char **text, char word[WORD_SIZE])
{
	size_t length;

	*text += strspn(*text, BLANKS);
	length = strcspn(*text, BLANKS);
	snprintf(word, WORD_SIZE, "%.*s", (int)MIN(length, WORD_SIZE - 1), *text);
	*text += length;
	return length;
}

static const struct option *find_option(struct model *m, const char *name, void **owner)
{
	for (const struct owned_table *t = m->options; t->table; t++) {
		for (const struct option *option = t->table; option->name; option++) {
			*owner = t->owner;
			if (!strcmp(option->name, name))
				return option;
		}
	}
	return NULL;
}

static bool parse_value(const struct option *option, const char *text, u64 *value, FILE *error)
{
	char *end;

	if (option->choices) {
		for (*value = 0; option->choices[*value]; ++*value)
			if (!strcmp(option->choices[*value], text))
				return true;
		fprintf(error, "%s=%s: the choices are", option->name, text);
		for (size_t i = 0; option->choices[i]; i++)
			fprintf(error, " %s", option->choices[i]);
		return false;
	}

	errno = 0;
	*value = strtoull(text, &end, 0);
	if (isdigit((unsigned char)*text) && !*end && !errno && *value <= option->max)
		return true;
	fprintf(error, "%s=%s: not a number from 0 to %lu", option->name, text, option->max);
	return false;
}

enum pass { PASS_CHECK, PASS_STORE, PASS_NOTIFY };

static int set_one(struct model *m, char *word, bool booting, enum pass pass, FILE *error)
{
	char *text = strchr(word, '=');
	const struct option *option;
	void *owner;
	u64 value;

	if (!text) {
		fprintf(error, "%s: not KEY=VALUE", word);
		return -EINVAL;
	}
	*text++ = '\0';
	option = find_option(m, word, &owner);
	if (!option) {
		fprintf(error, "%s: no such option on the %s", word, m->chip->soc);
		return -ENOENT;
	}
	if (option->boot_only && !booting) {
		fprintf(error, "%s: can only be given when the machine starts", word);
		return -EPERM;
	}
	if (!parse_value(option, text, &value, error))
		return -EINVAL;

	if (pass == PASS_STORE)
		*field_of(owner, option->offset) = value;
	if (pass == PASS_NOTIFY && option->changed && !booting)
		option->changed(owner);
	return 0;
}

int control_set(struct model *m, const char *list, bool booting, FILE *error)
{
	char word[WORD_SIZE];

	for (enum pass pass = PASS_CHECK; pass <= PASS_NOTIFY; pass++) {
		for (const char *rest = list; next_word(&rest, word);) {
			int err = set_one(m, word, booting, pass, error);

			if (err)
				return err;
		}
	}
	return 0;
}

/* Prints the counter called @name, or all of them if that is NULL. */
static int print_counters(struct model *m, const char *name, FILE *reply)
{
	for (const struct owned_table *t = m->counters; t->table; t++) {
		for (const struct counter *c = t->table; c->name; c++) {
			u64 value;

			if (name && strcmp(c->name, name))
				continue;
			value = c->compute ? c->compute(t->owner) : *field_of(t->owner, c->offset);
			if (name) {
				fprintf(reply, "%lu", value);
				return 0;
			}
			fprintf(reply, "%s=%lu\n", c->name, value);
		}
	}
	if (!name)
		return 0;
	fprintf(reply, "%s: no such counter on the %s", name, m->chip->soc);
	return -ENOENT;
}

static int run(struct model *m, const char *command, FILE *reply)
{
	char verb[WORD_SIZE], argument[WORD_SIZE];

	next_word(&command, verb);
	if (!strcmp(verb, "set"))
		return control_set(m, command, false, reply);

	snprintf(argument, sizeof(argument), "%s", command + strspn(command, BLANKS));
	for (size_t end = strlen(argument); end && strchr(BLANKS, argument[end - 1]); end--)
		argument[end - 1] = '\0';
	if (!strcmp(verb, "get"))
		return print_counters(m, argument, reply);
	if (!strcmp(verb, "counters"))
		return print_counters(m, NULL, reply);
	if (!strcmp(verb, "audit")) {
		model_audit(m, true);
		return 0;
	}
	return m->chip->command(m->state, verb, argument, reply);
}

int control_command(struct model *m, const char *command, char *reply, size_t reply_size)
{
	size_t length;
	char *text;
	FILE *out = open_memstream(&text, &length);
	int err;

	if (!out)
		return -ENOMEM;
	err = run(m, command, out);
	fclose(out);
	snprintf(reply, reply_size, "%s", text);
	free(text);
	return !err && length && length >= reply_size ? -EOVERFLOW : err;
}

static bool in_text(u64 offset, unsigned int size)
{
	return offset >= MODEL_CONTROL_TEXT && offset + size <= MODEL_CONTROL_SIZE;
}

u64 control_read(struct model *m, u64 offset, unsigned int size)
{
	if (in_text(offset, size))
		return get_le(m->control_text + offset - MODEL_CONTROL_TEXT, size);
	return offset == MODEL_CONTROL_STATUS ? m->control_status : 0;
}

void control_write(struct model *m, u64 offset, unsigned int size, u64 value)
{
	char *text = m->control_text;

	if (in_text(offset, size)) {
		put_le(text + offset - MODEL_CONTROL_TEXT, size, value);
	} else if (offset == MODEL_CONTROL_EXECUTE && value == 1) {
		text[sizeof(m->control_text) - 1] = '\0';
		m->control_status = -control_command(m, text, text, sizeof(m->control_text));
	}
}
