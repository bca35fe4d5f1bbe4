#include "server/tools/report/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "host/clock.h"
#include "proto/json/writer.h"

struct report {
    const arguments *arguments;
    const char *noun;
    file_list files;
    bool as_json, on_terminal, progress_shown;
    double began_s, case_began_s, drawn_s;
    size_t passed, failed, errors;
    int64_t ticks;
    exit_code worst;
    buffer json_cases, junit_cases;
};

static size_t case_count(const report *report) {
    return report->passed + report->failed + report->errors;
}

static double to_milliseconds(double seconds) {
    return (double)(int64_t)(seconds * 1000) / 1000;
}

bool find_files(const arguments *arguments, const char *operand, const char *noun, const char *const *suffixes,
                file_list *files) {
    size_t before = files->count;
    orr_error error;
    struct stat status;
    bool is_folder = stat(operand, &status) == 0 && S_ISDIR(status.st_mode);
    for (size_t i = 0; suffixes[i] && (is_folder || i == 0); i++) {
        if (file_find(operand, suffixes[i], files, &error)) continue;
        cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
        return false;
    }
    if (files->count > before) return true;
    cli_fail(arguments, EXIT_BAD_INPUT, "%s: found no %ss (*%s) there", operand, noun, suffixes[0]);
    return false;
}

static void report_free(report *report) {
    file_list_free(&report->files);
    buffer_free(&report->json_cases);
    buffer_free(&report->junit_cases);
    free(report);
}

report *report_begin(const arguments *arguments, const char *noun, const char *const *suffixes) {
    report *report = mem_alloc(1, sizeof *report);
    report->arguments = arguments;
    report->noun = noun;
    report->as_json = flag_given(arguments, "json");
    report->on_terminal = isatty(STDERR_FILENO);
    report->began_s = report->case_began_s = clock_now_s();
    bool found = true;
    for (size_t i = 0; i < arguments->operand_count; i++)
        found &= find_files(arguments, arguments->operands[i], noun, suffixes, &report->files);
    if (found) return report;
    report_free(report);
    return NULL;
}

const file_list *report_files(const report *report) {
    return &report->files;
}

void report_progress(report *report, double fraction) {
    if (!report->on_terminal || clock_now_s() - report->drawn_s < 0.1) return;
    report->drawn_s = clock_now_s();
    report->progress_shown = true;
    fprintf(stderr, "\r%s %zu of %zu: %.0f%%\033[K", report->noun, case_count(report) + 1, report->files.count,
            100 * fraction);
}

static void clear_progress(report *report) {
    if (report->progress_shown) fputs("\r\033[K", stderr);
    report->progress_shown = false;
}

static const char *message_without_path(const report_case *result) {
    size_t length = strlen(result->path);
    const char *message = result->message ? result->message : "";
    if (strncmp(message, result->path, length) != 0 || message[length] != ':') return message;
    return message + length + 1 + (message[length + 1] == ' ');
}

static void print_case(const report_case *result, FILE *stream) {
    static const char *const labels[] = {"ok    ", "FAIL  ", "ERROR ", "ERROR "};
    const char *message = result->message ? result->message : "";
    buffer text = {0};
    buffer_append_text(&text, labels[result->outcome]);
    if (message_without_path(result) == message) {
        text_append_printable(&text, result->path);
        buffer_append_text(&text, ": ");
    }
    text_append_printable(&text, message);
    char *details = mem_text(result->details ? result->details : "");
    for (char *rest = details, *line; (line = strsep(&rest, "\n")) && (rest || *line);) {
        buffer_append_text(&text, "\n      ");
        text_append_printable(&text, line);
    }
    fprintf(stream, "%s\n", buffer_text(&text));
    fflush(stream);
    free(details);
    buffer_free(&text);
}

static void add_json(report *report, const report_case *result, double seconds) {
    static const char *const outcomes[] = {"passed", "failed", "error", "error"};
    json_writer json = {.out = &report->json_cases};
    if (report->json_cases.size > 0) buffer_append_text(json.out, ",");
    json_begin_object(&json, NULL);
    json_text(&json, "path", result->path);
    json_text(&json, "outcome", outcomes[result->outcome]);
    json_text(&json, "message", message_without_path(result));
    if (result->details && *result->details) json_text(&json, "details", result->details);
    json_int(&json, "ticks", result->ticks);
    json_real(&json, "seconds", to_milliseconds(seconds));
    if (result->json && *result->json) buffer_format(json.out, ",%s", result->json);
    json_end_object(&json);
}

/* A file's name may hold bytes that XML cannot, even as references; those become '?'. */
static void append_escaped(buffer *out, const char *text) {
    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        uint32_t character = 0;
        size = utf8_decode(text, left, &character);
        if (size == 0 || (character < 0x20 && character != '\n') || character == 0xfffe || character == 0xffff) {
            buffer_append_text(out, "?");
            size += size == 0;
        } else if (character < 0x80 && strchr("<>&\"", (int)character)) {
            buffer_format(out, "&#%u;", character);
        } else {
            buffer_append(out, text, size);
        }
    }
}

static void add_junit(report *report, const report_case *result, double seconds) {
    buffer *cases = &report->junit_cases;
    buffer_format(cases, "    <testcase classname=\"%s\" time=\"%.3f\" name=\"", report->arguments->path, seconds);
    append_escaped(cases, result->path);
    if (result->outcome == EXIT_OK) {
        buffer_append_text(cases, "\"/>\n");
        return;
    }
    const char *element = result->outcome == EXIT_DIFFERENT ? "failure" : "error";
    buffer_format(cases, "\">\n      <%s message=\"", element);
    append_escaped(cases, message_without_path(result));
    buffer_append_text(cases, "\">");
    append_escaped(cases, result->details ? result->details : "");
    buffer_format(cases, "</%s>\n    </testcase>\n", element);
}

static bool write_junit(const report *report, const char *path, double seconds, orr_error *error) {
    buffer xml = {0};
    buffer_append_text(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    buffer_format(&xml, "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
                  report->arguments->path, case_count(report), report->failed, report->errors, seconds);
    buffer_append(&xml, report->junit_cases.data, report->junit_cases.size);
    buffer_append_text(&xml, "  </testsuite>\n</testsuites>\n");
    bool written = file_replace(path, xml.data, xml.size, 0666, error);
    buffer_free(&xml);
    return written;
}

void report_add(report *report, const report_case *result) {
    double seconds = clock_now_s() - report->case_began_s;
    report->case_began_s += seconds;
    report->passed += result->outcome == EXIT_OK;
    report->failed += result->outcome == EXIT_DIFFERENT;
    report->errors += result->outcome > EXIT_DIFFERENT;
    report->ticks += result->ticks;
    if (result->outcome > report->worst) report->worst = result->outcome;

    clear_progress(report);
    if (result->outcome > EXIT_DIFFERENT) print_case(result, stderr);
    if (result->outcome <= EXIT_DIFFERENT && !report->as_json) print_case(result, stdout);
    if (report->as_json) add_json(report, result, seconds);
    if (flag_given(report->arguments, "junit")) add_junit(report, result, seconds);
}

static void print_json(const report *report, double seconds) {
    buffer text = {0};
    json_writer json = {.out = &text};
    json_begin_object(&json, NULL);
    json_bool(&json, "ok", report->worst == EXIT_OK);
    json_int(&json, "passed", (int64_t)report->passed);
    json_int(&json, "failed", (int64_t)report->failed);
    json_int(&json, "errors", (int64_t)report->errors);
    json_int(&json, "ticks", report->ticks);
    json_real(&json, "seconds", to_milliseconds(seconds));
    json_begin_array(&json, "results");
    buffer_append(&text, report->json_cases.data, report->json_cases.size);
    json_end_array(&json);
    json_end_object(&json);
    puts(buffer_text(&text));
    buffer_free(&text);
}

static void print_summary(const report *report, double seconds) {
    size_t cases = case_count(report);
    printf("%zu %s%s: %zu passed", cases, report->noun, cases == 1 ? "" : "s", report->passed);
    if (report->failed) printf(", %zu failed", report->failed);
    if (report->errors) printf(", %zu could not be checked", report->errors);
    printf("; %" PRId64 " tick%s in %.2f s\n", report->ticks, report->ticks == 1 ? "" : "s", seconds);
}

exit_code report_end(report *report) {
    double seconds = clock_now_s() - report->began_s;
    clear_progress(report);
    (report->as_json ? print_json : print_summary)(report, seconds);
    exit_code code = report->worst;
    const char *junit = flag_text(report->arguments, "junit");
    orr_error error;
    fflush(stdout);
    if (junit && !write_junit(report, junit, seconds, &error))
        code = cli_fail(report->arguments, EXIT_OTHER, "%s", error.message);
    report_free(report);
    return code;
}
