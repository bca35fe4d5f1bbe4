/* `PROGRAM --complete WORD...` tells the shell scripts in packaging/ what the last word could become: either the one
 * line ":files" or ":folders", or lines of a word, a tab and its meaning. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "host/flags_private.h"

struct suggestions {
    const char *typed;
    int kept; /* Bytes of `typed` that come before what is being completed, such as "--set=". */
};

void cli_suggest(const suggestions *offer, const char *word, const char *doc) {
    const char *begun = offer->typed + offer->kept;
    if (strncmp(word, begun, strlen(begun)) == 0) printf("%.*s%s\t%s\n", offer->kept, offer->typed, word, doc);
}

static void suggest_paths(const char *placeholder) {
    if (strcmp(placeholder, "DIR") == 0) puts(":folders");
    if (flag_names_file(placeholder)) puts(":files");
}

static void suggest_value(const suggestions *offer, const flag *row) {
    if (row->suggest)
        row->suggest(offer);
    else if (row->value)
        suggest_paths(row->value);
}

static void suggest_flag(const suggestions *offer, const flag *row) {
    char word[64];
    snprintf(word, sizeof word, "--%s", row->name);
    cli_suggest(offer, word, row->doc);
}

static void suggest_flags(const char *typed, const cli_command *command) {
    size_t length = strcspn(typed, "=");
    const flag *row;
    if (typed[length] == '=') {
        if ((row = flag_match(command, typed, length))) suggest_value(&(suggestions){typed, (int)length + 1}, row);
        return;
    }
    for (size_t i = 0; (row = flag_row(command, i)); i++) suggest_flag(&(suggestions){typed}, row);
    for (row = standard_flags; row->name; row++) suggest_flag(&(suggestions){typed}, row);
}

static void suggest_operand(const suggestions *offer, const cli_command *command, size_t position) {
    for (const cli_command *const *child = command->children; child && *child && position == 0; child++)
        cli_suggest(offer, (*child)->name, (*child)->summary);
    if (command->suggest && position == 0)
        command->suggest(offer);
    else if (position < command->operands_max)
        suggest_paths(command->operands);
}

/* The flag that `word` names, if its value is the next word. */
static const flag *awaiting_value(const cli_command *command, const char *word) {
    bool bare = word[1] == '-' || strlen(word) == 2;
    const flag *row = bare ? flag_match(command, word, strlen(word)) : NULL;
    return row && row->value ? row : NULL;
}

exit_code cli_complete(arguments *arguments, char **words) {
    size_t count = 0;
    while (words[count]) count++;
    const suggestions offer = {count ? words[count - 1] : ""};
    if (count) words[count - 1] = NULL; /* Unfinished, even if it spells a subcommand. */

    const flag *awaiting = NULL;
    size_t operands = 0;
    for (words = cli_descend(arguments, words); *words; words++) {
        if (awaiting) {
            awaiting = NULL;
        } else if (strcmp(*words, "--") == 0) {
            suggest_paths("FILE");
            return EXIT_OK;
        } else if (**words == '-' && (*words)[1]) {
            awaiting = awaiting_value(arguments->command, *words);
        } else {
            operands++;
        }
    }
    if (awaiting)
        suggest_value(&offer, awaiting);
    else if (*offer.typed == '-')
        suggest_flags(offer.typed, arguments->command);
    else
        suggest_operand(&offer, arguments->command, operands);
    return EXIT_OK;
}
