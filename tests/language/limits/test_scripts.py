"""Scripts, values and runs that are too large. tests/language has nested brackets, chains, calls and values."""

from language.limits.common import MIB, LimitTest, doubled


class Scripts(LimitTest):
    def test_size(self):
        name = self.sparse("large.hag", 64 * MIB + 1)
        for command in "check", "run":
            self.assertIn("this script is over 64 MiB", self.hag(command, name, status=2).stderr)

    def test_imports(self):
        for number in range(101):
            self.write(f"{number}.hag", f'import "{number + 1}.hag"' if number < 100 else "")
        self.hag("run", "1.hag")
        self.assertIn("imports are nested more than 100 deep", self.hag("run", "0.hag", status=2).stderr)

    def test_a_type_that_is_deep_or_vast(self):
        def schemas(count, fields):
            return "".join(f"schema S{n} {{ {fields.format(f'S{n + 1}')} }}\n" for n in range(count)) + f"schema S{count} {{ a: string }}"

        self.run_script(schemas(50, "a: {0}") + "\nprint 1")
        self.refuses(schemas(110, "a: {0}"), "this type is nested more than 200 deep")
        self.refuses(schemas(60, "a: {0}, b: {0}"), "more than 100000 values")

    def test_text(self):
        self.refuses(doubled("text", 29), "this text would be over 256 MiB")

    def test_duration(self):
        self.run_script("print 8760h")
        self.refuses("wait 8761h", "a year at most")
        self.refuses("print 8760h + 1ms", "a year at most", status=1)

    def test_a_count_in_a_pattern(self):
        self.run_script('print "a" matches /a{1000}/')
        self.refuses('print "a" matches /a{1001}/', "invalid repetition size")


class Runs(LimitTest):
    def test_flags(self):
        for flag, most in ("--jobs", 64), ("--retries", 100), ("--repeat", 10000):
            self.refuses("", f" {most}", flag, most + 1)

    def test_tests_in_a_run(self):
        self.refuses('test "${n}" for n in range(101) { }', "1000000 tests at most", "--repeat", 10000)
