/* The reference, as a manual page and as Markdown: one walk over the tables, in two styles. */
#include "cli/help/help.h"

#include <ctype.h>

typedef struct style {
    void (*heading)(FILE *out, int level, const char *title);
    void (*paragraphs)(FILE *out, const char *text);
    void (*code)(FILE *out, const char *start, const char *const *lines);
    const char *table_start;
    void (*row)(FILE *out, const char *term, const char *meaning);
} style;

/* --- roff --- */

static void roff_text(FILE *out, const char *text) {
    fputs("\\&", out);
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '`'  ? ""
                             : *text == '|'  ? "|\\:"
                             : *text == '\n' ? "\n.PP\n\\&"
                                             : NULL;
        if (escape)
            fputs(escape, out);
        else
            fputc(*text, out);
    }
}

static void roff_heading(FILE *out, int level, const char *title) {
    fputs(level == 1 ? ".SH " : ".SS ", out);
    for (; *title; title++)
        fputc(level == 1 ? toupper((unsigned char)*title) : *title, out);
    fputc('\n', out);
}

static void roff_paragraphs(FILE *out, const char *text) {
    fputs(".PP\n", out);
    roff_text(out, text);
    fputc('\n', out);
}

static void roff_code(FILE *out, const char *start, const char *const *lines) {
    for (; *lines; lines++) {
        fprintf(out, ".IP\n\\fB%s", start);
        roff_text(out, *lines);
        fputs("\\fR\n", out);
    }
}

static void roff_row(FILE *out, const char *term, const char *meaning) {
    fputs(".TP\n\\fB", out);
    roff_text(out, term);
    fputs("\\fR\n", out);
    roff_text(out, meaning);
    fputc('\n', out);
}

/* --- Markdown --- */

static void markdown_heading(FILE *out, int level, const char *title) {
    fprintf(out, "\n%s %s\n", level == 1 ? "##" : "###", title);
}

static void markdown_paragraphs(FILE *out, const char *text) {
    while (*text) {
        int size = (int)strcspn(text, "\n");
        fprintf(out, "\n%.*s\n", size, text);
        text += size + (text[size] != '\0');
    }
}

static void markdown_code(FILE *out, const char *start, const char *const *lines) {
    fputs("\n```\n", out);
    for (; *lines; lines++)
        fprintf(out, "%s%s\n", start, *lines);
    fputs("```\n", out);
}

static void markdown_cell(FILE *out, const char *text, const char *special) {
    for (; *text; text++)
        fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void markdown_row(FILE *out, const char *term, const char *meaning) {
    fputs("| `", out);
    markdown_cell(out, term, "|");
    fputs("` | ", out);
    markdown_cell(out, meaning, "|<");
    fputs(" |\n", out);
}

/* --- The walk --- */

static void write_option_table(FILE *out, const style *as, const option *options) {
    fputs(as->table_start, out);
    for (const option *each = options; each->name; each++) {
        char usage[HELP_LINE_SIZE];
        char help[HELP_LINE_SIZE];
        if (each->traits & OPTION_REFUSED)
            snprintf(help, sizeof help, "Refused: %s", each->help);
        else if (each->traits & OPTION_IGNORED)
            snprintf(help, sizeof help, "Accepted and ignored");
        else
            option_help(each, help);
        as->row(out, option_usage(each, usage), help);
    }
}

static void write_command(FILE *out, const style *as, const command *self) {
    char usage[HELP_LINE_SIZE];
    as->heading(out, 2, self->name);
    as->code(out, "", EXAMPLES(command_usage(self, usage)));
    buffer text = {0};
    buffer_format(&text, "%s. %s", self->summary, self->details ? self->details : "");
    text.size -= text.size && !self->details;
    if (self->aliases)
        buffer_format(&text, "\nAlso spelled `%s`.", self->aliases);
    for (const option_group *const *group = self->groups; group && *group; group++)
        buffer_format(&text, "%s%s%s", group == self->groups ? "\nShared options: " : "; ",
                      (*group)->title, group[1] ? "" : ".");
    as->paragraphs(out, buffer_string(&text));
    buffer_free(&text);
    if (self->options)
        write_option_table(out, as, self->options);
    if (self->examples)
        as->code(out, "movegas ", self->examples);
}

static const command *first_user(const option_group *wanted) {
    for (const command *const *each = all_commands; *each; each++) {
        for (const option_group *const *group = (*each)->groups; group && *group; group++) {
            if (*group == wanted)
                return *each;
        }
    }
    return NULL;
}

static void write_reference(FILE *out, const style *as) {
    as->paragraphs(out, program_details);
    as->heading(out, 1, "Commands");
    fputs(as->table_start, out);
    for (const command *const *each = all_commands; *each; each++)
        as->row(out, (*each)->name, (*each)->summary);
    for (const command *const *each = all_commands; *each; each++)
        write_command(out, as, *each);

    as->heading(out, 1, "Shared options");
    for (const command *const *each = all_commands; *each; each++) {
        for (const option_group *const *group = (*each)->groups; group && *group; group++) {
            if (first_user(*group) != *each)
                continue;
            as->heading(out, 2, (*group)->title);
            write_option_table(out, as, (*group)->options);
        }
    }
    for (const help_topic *topic = help_topics; topic->title; topic++) {
        as->heading(out, 1, topic->title);
        fputs(as->table_start, out);
        for (const struct help_row *row = topic->rows; row->term; row++)
            as->row(out, row->term, row->meaning);
    }
}

void write_manual_page(FILE *out) {
    fprintf(out,
            ".TH MOVEGAS 1 \"\" \"movegas %s\" \"User Commands\"\n.nh\n.ad l\n"
            ".SH NAME\nmovegas \\- %s\n"
            ".SH SYNOPSIS\n.B movegas\n[move] \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n"
            ".SH DESCRIPTION\n",
            mg_version(), program_summary);
    write_reference(out, &(style){roff_heading, roff_paragraphs, roff_code, "", roff_row});
}

void write_manual_markdown(FILE *out) {
    fputs("# Command reference\n\n<!-- Written by `movegas help --format markdown`. -->\n", out);
    write_reference(out, &(style){markdown_heading, markdown_paragraphs, markdown_code,
                                  "\n| name | meaning |\n|---|---|\n", markdown_row});
}
