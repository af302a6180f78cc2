"""Numbers and dates as the browser's Intl writes them, with what each one means."""

import json
import random

LOCALES = ("en-US en-GB en-IN de-DE de-AT de-CH fr-FR fr-CA fr-CH es-ES es-MX es-CL pt-BR pt-PT it-IT nl-NL sv-SE nb-NO da-DK "
           "fi-FI pl-PL cs-CZ hu-HU ro-RO ru-RU uk-UA el-GR tr-TR id-ID vi-VN th-TH hi-IN he-IL ar-EG ja-JP ko-KR zh-CN").split()
CURRENCIES = "USD EUR GBP JPY CHF BRL INR SEK PLN IDR KWD CAD".split()

NUMBERS = """
cases.map(([locale, value, options]) => {
  const text = new Intl.NumberFormat(locale, options).format(value);
  const digits = options.notation ? 0 : new Intl.NumberFormat(locale, options).resolvedOptions().maximumFractionDigits;
  const plain = new Intl.NumberFormat("en", {useGrouping: false, maximumFractionDigits: digits});
  return {locale, text, right: Number(plain.format(options.style === "percent" ? value * 100 : value)), options};
})
"""
TIMES = """
cases.map(([locale, moment, options]) => ({locale, options, text: new Intl.DateTimeFormat(locale, options).format(moment), moment}))
"""


def in_browser(test, code, cases):
    test.write("given.json", json.dumps({"code": code, "cases": cases}))
    script = 'let given = read_json("given.json")\noutput js given.code using {cases: given.cases}'
    return json.loads(test.run_script(script, "--quiet").stdout)


def numbers(test, seed, locales=LOCALES):
    chance = random.Random(seed)
    cases = []
    for locale in locales * 40:
        money = {"style": "currency", "currency": chance.choice(CURRENCIES)}
        options = chance.choice([
            {}, {"maximumFractionDigits": 2}, {"signDisplay": "always"}, {"style": "percent"}, money, money,
            money | {"currencySign": "accounting"}, money | {"currencyDisplay": chance.choice(["code", "name", "narrowSymbol"])},
            {"style": "unit", "unit": chance.choice(["kilogram", "kilometer", "celsius"]), "maximumFractionDigits": 2},
            {"notation": "compact"}, {"notation": "compact", "compactDisplay": "long"}, money | {"notation": "compact"}])
        value = chance.randrange(1, 10 ** chance.randint(1, 10)) / 10 ** chance.randint(0, 3)
        if "notation" in options:
            value = chance.randint(11, 99) * 10 ** chance.randint(2, 11)
        cases.append([locale, value * chance.choice([1, 1, -1]), options])
    return in_browser(test, NUMBERS, cases)


def times(test, seed, locales=LOCALES):
    chance = random.Random(seed)
    cases = []
    for locale in locales * 10 + ["en-US", "en-GB", "en-CA", "en-AU", "en-IN"] * 60:
        zone = chance.choice(["UTC", "America/Los_Angeles", "America/Chicago", "Europe/London", "Asia/Kolkata", "Australia/Sydney"])
        options = {"dateStyle": chance.choice(["short", "medium", "long", "full"]), "timeZone": zone, "calendar": "gregory"}
        options |= chance.choice([{}, {"timeStyle": "short"}, {"timeStyle": "medium"}, {"timeStyle": "long"}])
        cases.append([locale, chance.randrange(17_000_000, 33_000_000) * 60_000, options])
    return in_browser(test, TIMES, cases)


def read_numbers(test, samples):
    """What `number` gives for each sample without its locale and with it; None for a failure."""
    test.write("samples.json", json.dumps(samples))
    script = """
        fn read(text, locale) {
          try { return number(text, locale) } catch { return null }
        }
        output read_json("samples.json") map [read(it.text, ""), read(it.text, it.locale)]
        """
    return json.loads(test.run_script(script, "--quiet").stdout)
