#include "engine/sampling/text/text_kinds.hpp"

#include <algorithm>

namespace specimen {
namespace {

constexpr std::string_view personWords =
    "person people user customer client guest employee student teacher lecturer professor author member agent driver "
    "patient doctor nurse physician owner manager contact passenger player actor artist reader staff worker child "
    "parent "
    "father mother adult man woman male female pilot tenant buyer seller applicant candidate visitor holder assessor "
    "reviewer editor director coach instructor researcher developer engineer clerk borrower subscriber participant "
    "attendee sender recipient citizen resident individual human spouse creator assignee account profile";

// clang-format off
constexpr TextKind personName{personWords,
    "{=first} {=last}>{=first} ^. {=last}>{=first} ^. ^. {=last}|{=first} ^. {=last}-{last}"};
constexpr TextKind userName{"username login handle nickname nick alias screenname loginname",
    "{=~first}.{=~last}|{=~first}_{=~last}|{=~last}.{=~first}>{=~first}_{=~last}%#|{=~first}.{=~last}%#"
    ">{=~first}.{=~last}%###", Alphabet::Letters, true};
constexpr TextKind anyName{"",
    "{adjective} {noun}>{adjective} {noun} %|{stem}{ending} {noun}>{adjective} {stem}{ending} {noun}", Alphabet::Letters};
constexpr TextKind unknownKind{"", anyName.phrases, Alphabet::Capitals, false, true};
constexpr TextKind workTitle{"book film movie album song track article paper publication post story show game document",
    "The {adjective} {noun}|{adjective} {noun}|The {noun} of {stem}{ending}>The {adjective} {noun} of {stem}{ending}"};
constexpr TextKind jobTitle{"job jobtitle position occupation profession",
    "{job}|{seniority} {job}>{seniority} {job}, {department}"};
constexpr TextKind city{"city town birthplace location destination origin place", "{=city}>{stem}{ending}>{compass} {stem}{ending}"};
constexpr TextKind country{"country nation nationality", "{=country}>{compass} {country}>{stem}{ending} Islands"};
constexpr TextKind street{"street road streetname", "{stem} {road}>{stem}{ending} {road}"};
constexpr TextKind category{"category type kind class group tier segment genre", "{category}>{category}-{~thing}",
    Alphabet::Letters, false, true};
constexpr TextKind fileName{"file filename attachment image photo picture",
    "{~thing}-%##.{extension}>{~thing}-%######.{extension}"};
constexpr TextKind colour{"colour color", "{colour}>{~adjective} {colour}", Alphabet::Letters, false, true};
constexpr TextKind role{"role permission", "{role}>{~thing}-{role}", Alphabet::Letters, false, true};

/// The names of these are made of the object's own stem and ending, as its addresses are.
constexpr TextKind organisationNames[] = {
    {"company firm organisation organization employer supplier vendor manufacturer business corporation enterprise "
     "publisher insurer carrier agency airline partner brand",
     "{=stem}{=ending} {trade}|{=stem}{=ending} {trade} {legalform}>{=stem}{=ending} {trade} {city} {legalform}"},
    {"hotel hostel resort restaurant accommodation",
     "{=stem}{=ending} {lodging}|The {=stem}{=ending} {lodging}>{=stem}{=ending} {lodging} {city}"},
    {"school university college institute", "{=stem}{=ending} {school}>{=stem}{=ending} {school} of {subject}"},
    {"team club", "{=stem}{=ending} {team}>{=stem}{=ending} {adjective} {team}"},
    {"bank", "{=stem}{=ending} Bank>{=stem}{=ending} Bank {city}"},
    {"shop store branch library hospital station airport warehouse site office venue museum",
     "{=stem}{=ending}|{=stem}{=ending} {compass}>{=stem}{=ending} {compass} %#"},
};

/// What `name` or `title` is in a class of that name.
constexpr TextKind otherNames[] = {
    personName, workTitle, jobTitle, city, country, street, category, fileName, colour, role,
    {"building house hall", "{stem}{ending} {building}>{stem}{ending} {building} ^"},
    {"room", "{noun} Room|Room %##>Room ^%###"},
    {"product item good merchandise part",
     "{quality} {good}|{material} {good}|{quality} {material} {good}>{quality} {material} {good} ^%#"},
    {"service extra", "{service}|{plan} {service}>{plan} {service} {stem}{ending}"},
    {"plan tariff policy subscription", "{noun} {plan}>{adjective} {noun} {plan}"},
    {"course lecture module seminar lesson subject exam", "{approach} {subject}|{subject} %>{approach} {subject} %##"},
    {"programme program degree curriculum", "{degree} {subject}>{degree} {subject} and {subject}"},
    {"department division unit", "{department}>{department} {city}>{department} {stem}{ending}"},
    {"faculty", "Faculty of {subject}>Faculty of {subject} and {subject}"},
    {"state vertex phase stage", "{state}|{doing} {thing}>{doing} {thing} {property}"},
    {"task action activity step transition event command", "{verb} {thing}>{verb} {thing} {property}"},
    {"chart statechart machine process workflow", "{thing} Handling|{thing} Lifecycle|{verb} {thing}>{stem}{ending} {thing} Flow"},
    {"classifier entity table interface component datatype eclass", "{thing}|{thing}{property}>{adjective}{thing}{property}"},
    {"attribute column field property parameter variable feature reference", "{~property}|{~thing}{property}>{~adjective}{thing}{property}"},
    {"operation method function", "{~verb}{thing}>{~verb}{thing}{property}"},
    {"package schema namespace folder directory", "{~thing}s|{~noun}>{~noun}_{~thing}s"},
    {"family", "{last}>{last}-{last}"},
};

constexpr TextKind organisationEmail{"", "{mailbox}@{=~stem}{=~ending}.example>{mailbox}@{=~stem}{=~ending}-{~city}.example"
    ">{mailbox}%###@{=~stem}{=~ending}.example"};
constexpr TextKind email{"email mail emailaddress mailaddress",
    "{=~first}.{=~last}@{domain}|{=~first}_{=~last}@{domain}|{=~last}.{=~first}@{domain}"
    ">{=~first}.{=~last}%#@{domain}>{=~first}.{=~last}%####@{domain}", Alphabet::Letters, true};
constexpr TextKind nameOfOwner{"name title label caption displayname fullname", ""};

constexpr TextKind textKinds[] = {
    email, userName, nameOfOwner, jobTitle, city, country, street, category, fileName, colour, role,
    {"firstname givenname forename prename", "{=first}>{=first}-{first}>{=first} {first}-{first}"},
    {"middlename", "{first}>{first}-{first}"},
    {"lastname surname familyname maidenname", "{=last}>{=last}-{last}>{=last} {last}-{last}"},
    {"initials", "^^>^^^>^^^^^", Alphabet::Capitals},
    {"gender sex", "{=gender}"},
    {"address streetaddress addressline", "%# {stem} {road}|% {stem}{ending} {road}>%## {stem}{ending} {road}"},
    {"region province district county", "{compass} {stem}{ending}"},
    {"countrycode", "{=countrycode}>^^^>^^^^^", Alphabet::Capitals},
    {"zip zipcode postcode postalcode plz", "%####>%####-####", Alphabet::Digits},
    {"phone telephone tel mobile fax phonenumber mobilenumber", "+1 {area}## 555 01##>+1 {area}## 555 01## x%##",
     Alphabet::Digits},
    {"url uri website homepage link web href",
     "https://www.{=~stem}{=~ending}.example>https://www.{=~stem}{=~ending}.example/{~thing}s/%####"},
    {"host hostname domain server", "{=~stem}{=~ending}.example>{~noun}%##.{=~stem}{=~ending}.example"},
    {"ip ipaddress", "{network}.%#|{network}.1##>10.1##.1##.1##", Alphabet::Digits},
    {"path folder directory", "/{~noun}/{~thing}s>/{~noun}/{~thing}s/%####"},
    {"description comment note remark text message body content summary details reason bio review feedback info "
     "documentation abstract",
     "The {~thing} {happened} {when}.|The {~thing} {happened} {when}. {remark}>{thing} %#### {happened} {when}."},
    {"subject topic headline heading", "{verb} {~thing}|{thing} {happened}>{thing} %#### {happened}"},
    {"tag keyword slug", "{~noun}|{~subject}>{~adjective}-{~noun}>{~adjective}-{~noun}-{~thing}"},
    {"status state", "{status}>{~state}-{~thing}", Alphabet::Letters, false, true},
    {"currency currencycode", "{currency}>X^^>^^^^^", Alphabet::Capitals, false, true},
    {"language lang locale languagecode", "{language}>{language}-{countrycode}", Alphabet::Letters, false, true},
    {"unit", "{unit}", Alphabet::Letters, false, true},
    {"birthday birthdate dateofbirth dob born", "{birthdecade}#-{month}-{day}", Alphabet::Digits},
    {"date day dateof deadline since until expiry", "{year}-{month}-{day}>19##-{month}-{day}>2%##-{month}-{day}",
     Alphabet::Digits},
    {"timestamp datetime at created updated modified", "{year}-{month}-{day}T{hour}:{tens}#:{tens}#Z", Alphabet::Digits},
    {"time", "{hour}:{tens}0>{hour}:{tens}#:{tens}#", Alphabet::Digits},
    {"year", "{year}", Alphabet::Digits},
    {"version", "%.#.#>%.%#.%###", Alphabet::Digits},
    {"uuid guid", "********-****-4***-{variant}***-************", Alphabet::Digits, true},
    {"token hash checksum digest secret", "************************", Alphabet::Digits, true},
    {"password", "{adjective}-{noun}-%###"},
    {"iban", "DE####################", Alphabet::Digits, true},
    {"isbn", "978-%-####-####-#", Alphabet::Digits, true},
    {"plate licenceplate licenseplate registration", "^^-%##-^^", Alphabet::Capitals, true},
    {"sku", "^^^-#####", Alphabet::Capitals, true},
    {"id identifier key reference ref", "^^-%#####", Alphabet::Digits, true},
    {"number no nr serial matriculation ssn", "%#######", Alphabet::Digits},
    {"pin", "####>########", Alphabet::Digits},
    {"code symbol abbreviation acronym", "^^^%#>^^^%###", Alphabet::Capitals},
};

constexpr TextKind plainKinds[] = {
    {"", "{=~first}.{=~last}>{=~first}.{=~last}%#>{=~first}.{=~last}%###"},
    {"", "{=first}>{first}{last}>{first}{last}{last}"},
    {"", "{stem}{ending}|{noun}>{adjective}{stem}{ending}>{adjective}{noun}{stem}{ending}"},
};
// clang-format on

template <class Rows>
const TextKind* rowForAny(std::span<const NameWords> names, const Rows& rows) {
  for (const NameWords& name : names) {
    if (const TextKind* kind = rowFor(name, rows)) return kind;
  }
  return nullptr;
}

/// What the name of such a thing looks like.
const TextKind* nameOfThing(std::span<const NameWords> things) {
  for (const NameWords& thing : things) {
    for (const std::string& head : thing.heads()) {
      const auto isMeant = [&](const TextKind& kind) { return isListed(head, kind.words); };
      for (const auto kinds : {std::span<const TextKind>(organisationNames), std::span<const TextKind>(otherNames)}) {
        if (const auto found = std::ranges::find_if(kinds, isMeant); found != kinds.end()) return &*found;
      }
    }
  }
  return nullptr;
}

}  // namespace

const TextKind& textKindOf(const NameWords& name, std::span<const NameWords> owners) {
  const TextKind* kind = rowFor(name, textKinds);
  const TextKind* named = nameOfThing(std::span(&name, 1));
  if (kind == nullptr) return named != nullptr ? *named : unknownKind;
  if (kind->words == email.words && rowForAny(owners, organisationNames) != nullptr) return organisationEmail;
  if (kind->words != nameOfOwner.words) return *kind;
  if (named == nullptr) named = nameOfThing(owners);
  if (name.hasAny("title")) {
    if (named == nullptr) return workTitle;
    if (named->words == personWords) return jobTitle;
  }
  return named != nullptr ? *named : anyName;
}

bool isPerson(std::span<const NameWords> owners) {
  const TextKind* named = nameOfThing(owners);
  return named != nullptr && named->words == personWords;
}

std::span<const TextKind> plainerKinds(const TextKind& kind) {
  const std::span<const TextKind> all(plainKinds);
  if (kind.words == email.words || kind.words == userName.words) return all;
  if (kind.words == personWords) return all.subspan(1);
  return kind.alphabet == Alphabet::Letters ? all.subspan(2) : all.first(0);
}

std::string_view qualifierOf(const NameWords& name, std::span<const NameWords> owners) {
  constexpr std::string_view neutral =
      "first last full given family sur fore nick screen display user login e email mail work private primary web home "
      "country";
  const std::string_view word = name.leadingWord();
  if (word.empty()) return word;
  const bool namesOwner = std::ranges::any_of(owners, [&](const NameWords& owner) { return owner.hasAny(word); });
  return namesOwner || isListed(word, neutral) ? "" : word;
}

}  // namespace specimen
