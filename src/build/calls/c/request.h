/* Reads the request. Values stay in its text, so that a long list costs no more memory. */

#define COUNT(array) (sizeof(array) / sizeof *(array))

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 Magnitude;
#else
typedef unsigned long long Magnitude;
#endif

typedef struct {
    Magnitude magnitude;
    int is_negative, is_huge;
} Integer;

static char *request;
static size_t request_length;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory) abort();
    return memory;
}

void grader_release(void *memory) { free(memory); }

static void copy_bytes(void *to, const void *from, size_t count) {
    for (size_t at = 0; at < count; at++) ((char *)to)[at] = ((const char *)from)[at];
}

static size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

static int starts_with(const char *text, const char *start) {
    while (*start && *text == *start) text++, start++;
    return !*start;
}

static void read_request(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) _Exit(1);
    request_length = (size_t)ftell(file);
    request = allocate(request_length + 1, 1);
    fseek(file, 0, SEEK_SET);
    if (fread(request, 1, request_length, file) != request_length) _Exit(1);
    fclose(file);
    unlinkat(AT_FDCWD, path, 0);
}

static int is_opening(char mark) { return mark == '[' || mark == '(' || mark == '<' || mark == '{'; }

static int is_end(Value value) {
    return *value == ']' || *value == ')' || *value == '>' || *value == '}' || !*value;
}

/* Whether it has items in an order. `{}` is taken for any empty container. */
static int is_sequence(Value value) {
    return is_opening(*value) && (*value != '{' || value[1] == '}');
}

const char *grader_text(Value value, size_t *length) {
    for (*length = 0; *++value != ':';) *length = *length * 10 + (size_t)(*value - '0');
    return value + 1;
}

static int is_text(Value value, const char *text) {
    size_t length;
    const char *own = grader_text(value, &length);
    return length == length_of(text) && starts_with(own, text);
}

Value grader_first(Value value) { return value + 1; }

#define EACH(item, container) (Value item = (container) + 1; !is_end(item); item = grader_next(item))

Value grader_next(Value value) {
    if (*value == 's') {
        size_t length;
        const char *text = grader_text(value, &length);
        return text + length;
    }
    if (is_opening(*value)) {
        for (value++; !is_end(value);) value = grader_next(value);
    } else if (*value == 'i' || *value == 'd') {
        while (*value != ';') value++;
    }
    return value + 1;
}

/* A string's bytes, or a container's items. A map's keys and values count apart. */
size_t grader_count(Value value) {
    size_t count = 0;
    if (*value == 's') {
        grader_text(value, &count);
    } else if (is_opening(*value)) {
        for EACH(item, value) count++;
    }
    return count;
}

/* The length of every row, or -1 if they differ. */
static long columns_of(Value rows) {
    const size_t first = grader_count(grader_first(rows));
    for EACH(row, rows) {
        if (grader_count(row) != first) return -1;
    }
    return (long)first;
}

/* Takes a boolean or a string of one byte as C does. */
static Integer integer_of(Value value) {
    Integer integer = {.magnitude = *value == 't'};
    size_t length;
    if (*value == 's') integer.magnitude = (unsigned char)*grader_text(value, &length);
    if (*value != 'i') return integer;
    integer.is_negative = value[1] == '-';
    for (value += 1 + integer.is_negative; *value != ';'; value++) {
        integer.is_huge |= __builtin_mul_overflow(integer.magnitude, 10, &integer.magnitude);
        integer.is_huge |=
            __builtin_add_overflow(integer.magnitude, *value - '0', &integer.magnitude);
    }
    return integer;
}
