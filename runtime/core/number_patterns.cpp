#include "runtime/core/number_patterns.hpp"

namespace hag {

const std::map<std::string_view, Pattern>& number_patterns() {
  static const std::map<std::string_view, Pattern> patterns = {
      // Characters that are made plain first.
      {"invisible", {R"(\p{Cf})", ""}},
      {"spaces", {R"([\s\p{Z}]+)", ""}},
      {"hyphens", {R"([‐‑‒﹣])", ""}},
      {"no_fraction", {R"((\d[.,])[-–—]+)", ""}},
      // What stands before the figure, the figure, its exponent, and the rest.
      {"layout", {R"(^(?:(\D*?)([.,]?\d+(?:[.,'’ ]\d+)*)([eE][-+]?\d+)?(?::-)?(\D*))$)", ""}},
      {"ends_word", {R"([\p{L}.,]$)", ""}},
      {"spacing", {R"(['’ ])", ""}},
      // Locales, by their decimal mark.
      {"point_locale",
       {R"(^(?:(?:en(?:-(?:us|gb|au|ca|in|ie|nz|sg|hk|ph|my|ng|ke|pk|ae|il|mt|gh|001))?|es-(?:mx|us|)"
        R"(419|do|gt|hn|ni|pa|pe|pr|sv)|(?:de|it)-(?:ch|li)|ms(?:-my|-sg)?|ar(?:-(?:ae|sa|eg|qa|kw))?|)"
        R"((?:am|bn|cy|fa|fil|ga|gu|he|hi|ja|kn|ko|ml|mr|mt|ne|pa|si|sw|ta|te|th|ur|zh)(?:-.*)?))$)",
        ""}},
      {"comma_locale",
       {R"(^(?:(?:af|az|be|bg|bs|ca|cs|da|de|el|es|et|eu|fi|fr|gl|hr|hu|hy|id|is|it|ka|kk|lt|lv|mk|nb|)"
        R"(nl|nn|no|pl|pt|ro|ru|sk|sl|sq|sr|sv|tr|uk|uz|vi)(?:-.*)?|en-(?:at|be|de|dk|fi|nl|se|za)|)"
        R"(ar-(?:dz|ma|tn))$)",
        ""}},
      // An outline is the text with 0 for its figure, and ¤ for each of these.
      {"currency_symbol", {R"((^|\P{L})(?:[A-Z]{1,3}|Mex|Cg)?\p{Sc}(?: ?(?:US|CA|AU|NZ|MX|HK|GB)\b)?)", ""}},
      {"currency_name",
       {R"((^|\P{L})(?:AED|ARS|AUD|BGN|BHD|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|)"
        R"(INR|ISK|JPY|KRW|KWD|MXN|MYR|NGN|NOK|NZD|PHP|PLN|RON|RSD|RUB|SAR|SEK|SGD|THB|TND|TRY|TWD|UAH|)"
        R"(USD|VND|ZAR|DT|Ft|Kč|RM|Rp|Rs|S/|TL|[Ee]uros?|[Kk]r|lei|zł|грн|лв|руб)\.?(\P{L}|$))",
        ""}},
      // "1½", "$19⁹⁹", "#DIV/0!", "–/5" and "H2O", but not "5 m²".
      {"only_a_part", {R"([^\P{N}0²³]|(?:^|\P{L})[²³]|^#.*[!?]$|/ ?0|[A-Za-z]0[A-Za-z]|[√∞π])", ""}},
      // Shortened numbers: "5 M€", "TEUR 5" and "5, in thousands", before currencies are known.
      {"scaled_amount",
       {R"(0 ?(?:[kKMBTG]|Md|Mio|Mrd)\p{Sc}|(?:^|\P{L})(?:[kKMTG](?:EUR|USD|GBP|CHF|SEK|NOK|DKK|PLN|€)|)"
        R"([tmTM]kr|[mM]dkr|[Tt]housands|[MmBb]illions)(?:\P{L}|$))",
        ""}},
      // "1.2k", "$3 million" and "1.5万".
      {"scale_letter",
       {R"(0 ?¤? ?(?:w|[kKMBTGENJМТYÈ]|ИН|[KL]?Cr|[kmM]M|Md|Mn|Mr|Tr|[tmþм]\.|ma\.)(?:\P{L}|$))", ""}},
      {"scale_word",
       {R"(0[ -]?¤? ?(?:thousands?|hundreds?|dozen|grand|lakhs?|lacs?|crores?|and a half|bn|tn|trl?n|)"
        R"(mn|mln|ml?j?r?d|mdr|mlr|mi[aeo]|bi[lon]?|bill\.|mills?|thou|ths|thsd|cr|hundert|bln|)"
        R"(mil[aejl]?|mille|milers?|(?:de )?mii|mijë|ming|tril?j?|bilj|tsd|t[iy]s|tuh|ezer|libo|rb|)"
        R"(ribu|jt|juta|nghìn|ngàn|triệu|tỷ|nt|мил?|бил)(?:[^\p{L}]|$))",
        "i"}},
      {"scale_stem",
       {R"(0[ -]?¤? ?(?:de )?(?:(?:m|b|tr)i[lj]+[ihjy]+(?:[oóõōuûúãáāw]|a[rn]|er)|(?:m|b|tr)ill[oó]n|)"
        R"(tausend|tisí|tis[ou][čć]|tysi[ąę]|tuhat|tūkst|tus[ei]n|þús|dui[sz]end|hilj|тыс|тис|хил|х?иљ|)"
        R"(илј|мың|мл[нр]|трлн|(?:м|б|тр)[иіы]л[ьлиіј]|χιλ(?:\.|ιάδ)|εκ\.|εκατομ|δισ|τρισ|ألف|آلاف|)"
        R"(مليو|ملايين|مليار|ترليو|هزار|ہزار|لاکھ|کروڑ|ارب|کھرب|میلی|[تٹ]ریلی|אלף|מיליו|מיליא|טריל|)"
        R"(हज़ार|हज़ार|हजार|लाख|क॰|करोड|अ॰|अरब|ख॰|खरब|नील|พัน|หมื่น|แสน|ล้าน|quadrill|[十万萬億亿千百兆만억천조백]))",
        "i"}},
      // The same in smaller languages, as Intl writes it.
      {"rare_scale_word",
       {R"(0 ?¤? ?(?:(?:(?:v/)?[mb]|v|[bm]h|mb|[dt]?tr|thr|tir|du)[ií]l+[iíye][aoọú]|m?h?[ìí]l(?:e|tean)\b|milles|)"
        R"(t[úû]s(?:\.|und)|tûzen|tysac|dausend|dsd\.|[mb]ió\.|yuta|èwu|müň|kun\b|ẹgbẹ|inkulung|isigidi|)"
        R"(миң|минг|мең|млд|мян|сая|тэрбум|их наяд|ҳазор|ҳзр|[بم]لين|ٽرلين|ھزار)|)"
        R"((?:[bm]iliyan|triliyan|dubu) 0|[ක-෿] ?0)",
        "i"}},
      // Words in the scripts of Armenia, Georgia, Ethiopia and much of South Asia, which the lists do not
      // cover.
      {"unknown_word",
       {R"(0 ?¤? ?[Ա-ֆऀ-෿Ꭰ-Ᏽກ-ໟက-ჿሀ-፿ក-៿]|(?:elfu|ilioni) 0)", ""}},
      // "5 m" is metres, but "£5 m", "5m" and "5 m views" may be millions, and "5 mi" is miles only in
      // English.
      {"unit", {R"(0 ?(?:m|mm|mi|b|t|L)(?:[^\p{L}/²³]|$))", ""}},
      {"spaced_unit", {R"(^[^¤]*0(?: |mm)[^¤]*$)", ""}},
      {"counted_unit",
       {R"(0 [mbt] (?:views|follower|subscriber|user|like|download|install|review|people|visit|share|)"
        R"(member|dollar|pound))",
        "i"}},
      {"english_unit", {R"(0 (?:mi|t)(?:\P{L}|$))", ""}},
      // Which mark is decimal in "1.299" or "1,299".
      {"lone_group", {R"(^(?:[1-9]\d{0,2}[.,]\d{3})$)", ""}},
      {"no_cents", {R"(\d ?€(?:[^/]|$)|Rp|IDR|₫|VND)", ""}},
      {"has_words", {R"([\p{L}¤])", ""}},
      {"may_be_thousandths", {R"(\d ?(?:[€%]|(?:EUR|kr|zł) ?/)|€.*/|TND|DT|KWD|BHD|OMR|JOD)", ""}},
      {"grouped",
       {R"(^(?:(?:\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:_\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?)$)", ""}},
      // Brackets are a minus in accounts, but "(12)" is also a count, and "Lamp ($5)" a price.
      {"all_in_brackets", {R"(^(?:(?:¤ ?)?\( ?(?:¤ ?)?0 ?[¤%]? ?\)(?: ?[¤%])?)$)", ""}},
      {"in_brackets", {R"(\( ?(?:\p{L}{0,4}\.? ?¤? ?|¤ ?)0 ?(?:[¤%]|[A-Z]{3})? ?\))", ""}},
      {"cents", {R"([.,]\d\d$)", ""}},
      // A hyphen after a word, as in "SKU-5", and a long dash between spaces are no signs.
      {"minus_before", {R"((?:(?:^|[^\p{L} ]|: )[-–] ?| [-–]|− ?)(?:[¤%] ?)?0)", ""}},
      {"minus_after", {R"(0 ?[¤%]?[-−] ?¤?$)", ""}},
      {"unclear_sign",
       {R"((?:- |\p{L}[-–]|^— ?|[ :]—)(?:¤ ?)0|(?:- |^— ?|[ :]—)0|(?:^|[ :(])[-−–]\p{L}[^ ]* ?¤? ?0|)"
        R"(0 ?[¤%]? ?[-−–] ?¤?$|[▲△▼▽▾↓↘⬇]|0 ?¤? ?(?:CR|DR|DB|Dr)\b|(?:[Mm]inus|MINUS|[Nn]egative|)"
        R"(NEGATIVE|[Dd]ebit:?|Soll:?|\./\.) ?¤? ?0|^< ?¤? ?0 ?¤? ?>$|)"
        R"(0 ?¤? ?(?:D|S|OD|Af|[Dd]ebit|Soll|[Oo]verdrawn)\.?$)",
        ""}},
      {"code_and_hyphen", {R"([A-Z]{3}-0)", ""}},
  };
  return patterns;
}

}  // namespace hag
