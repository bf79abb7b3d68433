// The forms of ALTER TABLE that Spark's grammar lacks.
grammar SeracSql;

options { caseInsensitive = true; }

// As much of a statement as tells it from any of Spark's. After this, an error is ours to report.
opening
    : subject
      ( (ADD | DROP | REPLACE) PARTITION FIELD
      | WRITE
      | (SET | DROP) IDENTIFIER FIELDS
      | (CREATE (OR REPLACE)? | REPLACE | DROP) (BRANCH | TAG)
      )
    ;

statement : subject action ';'* EOF ;

subject : (EXPLAIN detail=(EXTENDED | FORMATTED | CODEGEN | COST)?)? ALTER TABLE path ;

action
    : ADD PARTITION FIELD term (AS name)?                                       # addField
    | DROP PARTITION FIELD term                                                 # dropField
    | REPLACE PARTITION FIELD term WITH term (AS name)?                         # replaceField
    | WRITE (distribution ordering? | ordering distribution?)                   # write
    | verb=(SET | DROP) IDENTIFIER FIELDS path (',' path)*                      # identifiers
    | refHead (BRANCH refBody snapshotRetention? | TAG refBody)                 # defineRef
    | DROP (BRANCH | TAG) (IF EXISTS)? name                                     # dropRef
    ;

distribution : DISTRIBUTED BY PARTITION ;

ordering : UNORDERED | LOCALLY? ORDERED BY (sortKey (',' sortKey)* | '(' sortKey (',' sortKey)* ')') ;

sortKey : term (ASC | DESC)? (NULLS (FIRST | LAST))? ;

term : path | name '(' argument (',' argument)* ')' ;

argument : path | NUMBER ;

refHead : CREATE (OR REPLACE)? | REPLACE ;

refBody : (IF NOT EXISTS)? name (AS OF VERSION NUMBER)? (RETAIN duration)? ;

snapshotRetention : WITH SNAPSHOT RETENTION (NUMBER SNAPSHOTS duration? | duration) ;

duration : NUMBER unit=(DAYS | HOURS | MINUTES) ;

path : name ('.' name)* ;

// No keyword is reserved.
name
    : WORD | QUOTED
    | ADD | ALTER | AS | ASC | BRANCH | BY | CODEGEN | COST | CREATE | DAYS | DESC | DISTRIBUTED
    | DROP | EXISTS | EXPLAIN | EXTENDED | FIELD | FIELDS | FIRST | FORMATTED | HOURS | IDENTIFIER
    | IF | LAST | LOCALLY | MINUTES | NOT | NULLS | OF | OR | ORDERED | PARTITION | REPLACE | RETAIN
    | RETENTION | SET | SNAPSHOT | SNAPSHOTS | TABLE | TAG | UNORDERED | VERSION | WITH | WRITE
    ;

ADD : 'ADD' ;
ALTER : 'ALTER' ;
AS : 'AS' ;
ASC : 'ASC' ;
BRANCH : 'BRANCH' ;
BY : 'BY' ;
CODEGEN : 'CODEGEN' ;
COST : 'COST' ;
CREATE : 'CREATE' ;
DAYS : 'DAYS' ;
DESC : 'DESC' ;
DISTRIBUTED : 'DISTRIBUTED' ;
DROP : 'DROP' ;
EXISTS : 'EXISTS' ;
EXPLAIN : 'EXPLAIN' ;
EXTENDED : 'EXTENDED' ;
FIELD : 'FIELD' ;
FIELDS : 'FIELDS' ;
FIRST : 'FIRST' ;
FORMATTED : 'FORMATTED' ;
HOURS : 'HOURS' ;
IDENTIFIER : 'IDENTIFIER' ;
IF : 'IF' ;
LAST : 'LAST' ;
LOCALLY : 'LOCALLY' ;
MINUTES : 'MINUTES' ;
NOT : 'NOT' ;
NULLS : 'NULLS' ;
OF : 'OF' ;
OR : 'OR' ;
ORDERED : 'ORDERED' ;
PARTITION : 'PARTITION' ;
REPLACE : 'REPLACE' ;
RETAIN : 'RETAIN' ;
RETENTION : 'RETENTION' ;
SET : 'SET' ;
SNAPSHOT : 'SNAPSHOT' ;
SNAPSHOTS : 'SNAPSHOTS' ;
TABLE : 'TABLE' ;
TAG : 'TAG' ;
UNORDERED : 'UNORDERED' ;
VERSION : 'VERSION' ;
WITH : 'WITH' ;
WRITE : 'WRITE' ;

NUMBER : '-'? [0-9]+ ;
SPACE : [\p{White_Space}]+ -> skip ;
WORD options { caseInsensitive = false; } : [\p{L}0-9_]+ ;
QUOTED : '`' (~'`' | '``')* '`' ;
LINE_COMMENT : '--' ('\\\n' | ~[\r\n])* -> skip ;
COMMENT_START : '/*' ; // CommentSkipper takes it from here
OTHER : . ;
