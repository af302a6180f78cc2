"""Scripts and recordings as C++, compiled and run."""

import re
import shutil

from codegen.test_replay import RECEIPT
from cli.library.test_package import same_toolchain
from ai.lock.common import DONE, does, found, on, says
from support.snapshot import read_page
from support.standin import StandIn
from codegen.targets import hostile
from codegen.targets.common import BUILD, CHECKOUT, HERE, LANGUAGE_CASES, USERS_MISTAKES, TargetTest, outcome_of, program, settings_of, values_in


class Cpp(TargetTest):
    def test_a_program_prints_what_its_script_does(self):
        printed = self.open_tour()
        self.assertEqual(self.execute(*program("tour/tour"), env=self.settings).stdout, printed)

    def test_lists_tables_pages_and_optional_steps(self):
        printed = self.open_tour("lists.hag")
        self.assertIn('["Dune Messiah","Dune","Emma","Ulysses","Walden"]\nUlysses\nEmma\ntoo many\n', printed)
        self.assertEqual(self.execute(*program("tour/lists"), env=self.settings).stdout, printed)

    def test_a_suite_with_a_set_up_sessions_hooks_and_skips(self):
        printed = self.open_tour("suite.hag")
        self.assertIn('signed in as ada\n["user=ada",true]\n[1,2,2,"3-4"]\ncleaned up after 4\n1\n', printed)
        self.assertEqual(self.execute(*program("tour/suite"), env=self.settings).stdout, printed)

    def test_users_fixtures_and_tests_in_order(self):
        self.assertTrue(self.open_tour("users.hag").endswith("after all: shelf of all, order A1\nuser=admin removes shelf of all\n"))
        for mistake, status in USERS_MISTAKES:
            with self.subTest(mistake):
                settings = self.settings | {"HAG_PARAM_MISTAKE": mistake}
                self.assertEqual(self.execute(*program("tour/users"), env=settings, status=status).stdout,
                                 self.hag("run", "users.hag", env=settings, status=status).stdout)

    def test_a_test_for_each_row(self):
        printed = self.open_tour("rows.hag")
        self.assertEqual(printed, 'Dune; Messiah: 13.20 €\nThe "Hobbit": 10.45 €\n')
        self.assertEqual(self.execute(*program("tour/rows")).stdout, printed)

    def test_the_cases_of_the_language_print_and_end_alike(self):
        self.assertGreater(len(LANGUAGE_CASES), 10)
        for case in LANGUAGE_CASES:
            with self.subTest(case.name):
                shutil.copytree(case.parent, self.folder, dirs_exist_ok=True)
                printed, status = outcome_of(case)
                done = self.execute(*program(f"{case.parent.name}/{case.stem}"), status=status, env=settings_of(case))
                self.assertEqual(done.stdout, printed)

    def test_the_examples_print_alike(self):
        for name, printed in self.open_examples().items():
            with self.subTest(name):
                folder = "examples" if name == "shop" else "account"
                self.assertEqual(self.execute(*program(f"{folder}/{name}"), env=self.settings).stdout, printed)

    def test_forms_that_are_rearranged(self):
        printed = self.open_forms()
        self.assertEqual(self.execute(*program("targets/forms"), env=self.settings).stdout, printed)

    def test_retries_that_are_computed(self):
        settings = {"HAG_PARAM_TRIES": "2"}
        self.assertEqual(self.execute(*program("targets/retries"), status=1, env=settings).stdout, "a\na\na\nb\nb\n")
        self.assertEqual(self.execute(*program("targets/retries"), status=2).stdout, "a\n")

    def test_any_text_survives(self):
        self.assertEqual(values_in(self.execute(*program("targets/hostile")).stdout), hostile.output())

    def test_steps_with_no_body_go_to_a_model(self):
        self.serve(HERE / "tour")
        moves = [does("fill", "City", "textbox", "Oslo"), on("click", "Send"), DONE, says(True, "it says so"),
                 found({"city": "Oslo"})]

        def answer(request):
            move = moves.pop(0)
            return move(read_page(request.text)) if callable(move) else move

        with StandIn("compatible", answer) as model:
            done = self.execute(*program("targets/model"), env=model.env() | {"HAG_BASE_URL": self.site.url})
        self.assertEqual(values_in(done.stdout), [{"city": "Oslo"}])
        self.assertIn("Sent to Oslo", model.requests[-1].text)
        self.assertNotIn("City", model.requests[-1].text)

    def test_a_verified_checkout_builds_by_its_own_lines_against_the_installed_library_and_heals(self):
        self.open_shop()
        self.hag("gen", CHECKOUT, "--verify", "-o", "project/checkout.hag", env=self.settings)
        self.hag("gen", "project/checkout.hag", "-o", "project/checkout.cpp")
        self.hag("gen", "project/checkout.hag", "--to", "catch2", "-o", "project/checkout_test.cpp")
        sources = "".join((self.folder / "project" / name).read_text() for name in ("checkout.cpp", "checkout_test.cpp"))
        self.write("project/CMakeLists.txt", "\n".join(["cmake_minimum_required(VERSION 3.20)", "project(checkout CXX)",
                                                        *re.findall(r"^//   (.*)", sources, re.M)]))
        self.execute("cmake", "--install", BUILD, "--prefix", "prefix", "--component", "library")
        self.execute("cmake", "-S", "project", "-B", "built", *same_toolchain("-Wall", "-Werror"),
                     f"-DCMAKE_PREFIX_PATH={self.folder}/prefix", "-DCMAKE_CXX_EXTENSIONS=OFF")
        self.execute("cmake", "--build", "built", "--parallel", "2")

        self.receipts()
        self.assertIn("All tests passed", self.execute("built/checkout_test", env=self.settings).stdout)
        self.assertEqual(self.receipts(), [RECEIPT])
        self.drift("rename")
        self.assertIn('healed: button "Place order" -> button "Place the order"', self.execute("built/checkout", env=self.settings).stderr)
        self.assertEqual(self.receipts(), [RECEIPT])
        self.assertIn("HAG_SECRET_PASSWORD is not set", self.execute("built/checkout_test", status=1).stdout)
